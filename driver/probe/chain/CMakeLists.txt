widthlint_library(probe-chain widthlint-model)
widthlint_embed(widthlint-probe-chain probeRuntimeFiles ../runtime *.h *.cuh)
