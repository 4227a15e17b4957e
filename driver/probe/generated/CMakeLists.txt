widthlint_library(probe-generated widthlint-probe-chain widthlint-probe-device)
