widthlint_library(repair widthlint-clang widthlint-rules)
widthlint_precompile(widthlint-repair clang)
