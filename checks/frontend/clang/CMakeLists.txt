widthlint_library(clang widthlint-library widthlint-model)
widthlint_precompile(widthlint-clang clang)
