widthlint_library(model)
