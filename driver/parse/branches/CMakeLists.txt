widthlint_library(branches)
