widthlint_library(probe-prepare widthlint-probing widthlint-fix)
widthlint_precompile(widthlint-probe-prepare clang)
