widthlint_library(fix widthlint-project)
