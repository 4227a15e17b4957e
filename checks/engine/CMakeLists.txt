widthlint_library(engine widthlint-clang widthlint-triton widthlint-abi widthlint-rules)
