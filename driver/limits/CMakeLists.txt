widthlint_library(limits-command widthlint-project widthlint-limits)
