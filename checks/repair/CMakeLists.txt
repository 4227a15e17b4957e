widthlint_library(repair widthlint-clang widthlint-rules widthlint-config)
widthlint_precompile(widthlint-repair clang)
