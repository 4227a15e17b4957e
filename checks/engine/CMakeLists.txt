widthlint_library(engine widthlint-clang widthlint-triton widthlint-abi widthlint-rules)
widthlint_precompile(widthlint-engine clang)
