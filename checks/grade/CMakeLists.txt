widthlint_library(grade widthlint-rules)
