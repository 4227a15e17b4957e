widthlint_library(abi widthlint-model)
widthlint_precompile(widthlint-abi clang)
add_subdirectory(ir)
