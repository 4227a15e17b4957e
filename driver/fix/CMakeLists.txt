widthlint_library(fix widthlint-gate)
