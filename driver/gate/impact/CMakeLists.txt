widthlint_library(impact widthlint-project)
