widthlint_library(clang widthlint-library)
widthlint_precompile(widthlint-clang clang)
