widthlint_library(tokens)
