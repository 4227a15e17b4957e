widthlint_library(summary widthlint-model)
