# Python loads the allocator on machines with any C++ runtime, and without a sanitizer's.
add_library(widthlint-sparse MODULE allocator/Allocator.cpp)
target_link_libraries(widthlint-sparse PRIVATE widthlint-base ${CMAKE_DL_LIBS})
target_compile_options(widthlint-sparse PRIVATE -fvisibility=hidden -fno-sanitize=all)
target_link_options(widthlint-sparse PRIVATE -fno-sanitize=all -s -static-libstdc++ -static-libgcc
  LINKER:--as-needed,--gc-sections,--exclude-libs,ALL)

# The programs carry the Python package, so that one file is all that a GPU machine needs.
widthlint_library(probe-entry widthlint-probe-kernel)
widthlint_embed(widthlint-probe-entry entryPackageFiles widthlint *.py *.h py.typed)
widthlint_embed_target(widthlint-probe-entry entryAllocatorFiles widthlint-sparse)
