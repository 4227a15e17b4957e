add_subdirectory(baseline)
add_subdirectory(impact)
widthlint_library(gate widthlint-baseline widthlint-impact)
