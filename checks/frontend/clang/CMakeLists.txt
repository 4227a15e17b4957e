widthlint_library(clang widthlint-library)
target_precompile_headers(widthlint-clang PRIVATE ClangAst.h)
