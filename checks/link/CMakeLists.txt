widthlint_library(link widthlint-model)
