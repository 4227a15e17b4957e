add_subdirectory(branches)
add_subdirectory(tokens)
widthlint_library(parse widthlint-branches widthlint-tokens widthlint-git widthlint-report widthlint-engine)
widthlint_precompile(widthlint-parse clang)
widthlint_embed(widthlint-parse standInFiles standins *.h)
set_source_files_properties(Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "WIDTHLINT_RESOURCE_DIR=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")
