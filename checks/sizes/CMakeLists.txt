widthlint_library(sizes widthlint-analysis)
