widthlint_library(repair widthlint-clang)
widthlint_precompile(widthlint-repair clang)
