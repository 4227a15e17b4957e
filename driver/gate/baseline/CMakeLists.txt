widthlint_library(baseline widthlint-report)
