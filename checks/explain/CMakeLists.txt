widthlint_library(explain widthlint-rules)
