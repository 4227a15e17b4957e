widthlint_library(abi widthlint-model)
add_subdirectory(ir)
