add_subdirectory(python)
widthlint_library(triton widthlint-model widthlint-python)
