widthlint_library(engine widthlint-clang widthlint-abi widthlint-rules)
