widthlint_library(report widthlint-model)
