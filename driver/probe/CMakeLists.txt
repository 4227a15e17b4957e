# Nothing here but prepare/ needs Clang, and nothing needs a CUDA toolkit to build.
add_subdirectory(chain)
add_subdirectory(device)
add_subdirectory(generated)
add_subdirectory(kernel)
add_subdirectory(entry)
widthlint_library(probing widthlint-probe-generated widthlint-probe-entry)
add_subdirectory(prepare)

# It is copied to GPU machines, so it takes LLVM's support library and the C++ runtime along.
add_executable(widthlint-probe standalone/Main.cpp)
widthlint_precompile(widthlint-probe)
target_compile_definitions(widthlint-probe PRIVATE WIDTHLINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(widthlint-probe PRIVATE widthlint-probing LLVMSupport)
target_link_options(widthlint-probe PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
