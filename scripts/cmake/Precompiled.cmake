# Parsing the standard library and LLVM's headers takes longer than compiling most of our files, so
# all targets share two precompiled headers. clang-tidy reads them too.
set(folder "${CMAKE_CURRENT_LIST_DIR}/precompiled")
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
foreach(kind common clang)
  add_library(widthlint-pch-${kind} OBJECT "${PROJECT_BINARY_DIR}/Empty.cpp")
  target_link_libraries(widthlint-pch-${kind} PRIVATE widthlint-base)
  target_precompile_headers(widthlint-pch-${kind} PRIVATE "${folder}/Common.h")
  # Without the time stamps, ccache can keep what is compiled against it.
  target_compile_options(widthlint-pch-${kind} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endforeach()
target_precompile_headers(widthlint-pch-clang PRIVATE "${folder}/Clang.h")

# widthlint_precompile(TARGET [clang]): `clang` adds Clang's AST to what TARGET finds precompiled.
function(widthlint_precompile target)
  list(APPEND ARGN common)
  list(GET ARGN 0 kind)
  set_property(TARGET ${target} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM widthlint-pch-${kind})
endfunction()
