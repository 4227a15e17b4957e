widthlint_library(clang widthlint-library widthlint-summary)
widthlint_precompile(widthlint-clang clang)
