widthlint_library(report widthlint-config)
widthlint_embed(widthlint-report htmlFiles html *)
set_source_files_properties(Sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS WIDTHLINT_VERSION="${PROJECT_VERSION}")
