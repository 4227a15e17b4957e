# Clang's and LLVM's symbols come from the clang-tidy that loads it.
add_library(widthlint-tidy MODULE Module.cpp UnitAnalysis.cpp)
widthlint_precompile(widthlint-tidy clang)
target_link_libraries(widthlint-tidy PRIVATE widthlint-engine widthlint-config)
