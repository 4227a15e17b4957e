file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(widthlint ${sources})
widthlint_precompile(widthlint)
target_link_libraries(widthlint PRIVATE widthlint-editor widthlint-fix widthlint-gate widthlint-limits-command
  widthlint-probe-prepare ${WIDTHLINT_CLANG_LIBRARIES})
# The cache tells builds apart by this id.
target_link_options(widthlint PRIVATE LINKER:--build-id=sha1)
set_source_files_properties(Main.cpp Wheel.cpp PROPERTIES
  COMPILE_DEFINITIONS WIDTHLINT_VERSION="${PROJECT_VERSION}")
widthlint_embed(widthlint checkPages "${PROJECT_SOURCE_DIR}/docs/checks" width-*.md)
widthlint_embed(widthlint initTemplates templates *)
