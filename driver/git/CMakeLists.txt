widthlint_library(git widthlint-config)
