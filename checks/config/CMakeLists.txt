widthlint_library(config widthlint-model)
