widthlint_library(gate widthlint-project widthlint-report)
