widthlint_library(baseline widthlint-report widthlint-parse)
set_source_files_properties(Baseline.cpp PROPERTIES
  COMPILE_DEFINITIONS WIDTHLINT_VERSION="${PROJECT_VERSION}")
