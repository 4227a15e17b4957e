widthlint_library(engine widthlint-repair widthlint-triton widthlint-abi widthlint-rules)
widthlint_precompile(widthlint-engine clang)
