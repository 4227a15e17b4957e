widthlint_library(probe-kernel widthlint-probe-chain widthlint-probe-device widthlint-report)
