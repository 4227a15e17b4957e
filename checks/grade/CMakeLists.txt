widthlint_library(grade widthlint-link widthlint-rules)
