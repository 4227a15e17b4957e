widthlint_library(engine widthlint-repair widthlint-triton widthlint-abi widthlint-sizes widthlint-explain
  widthlint-grade widthlint-link widthlint-strings)
widthlint_precompile(widthlint-engine clang)
