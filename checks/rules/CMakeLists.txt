widthlint_library(rules widthlint-analysis)
