widthlint_library(report widthlint-config)
