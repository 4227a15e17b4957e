widthlint_library(project widthlint-report widthlint-parse widthlint-engine widthlint-abi-ir)
