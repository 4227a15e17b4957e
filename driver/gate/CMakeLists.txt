add_subdirectory(baseline)
widthlint_library(gate widthlint-baseline widthlint-project)
