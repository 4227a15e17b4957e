widthlint_library(strings widthlint-model widthlint-python)
