# Sets WIDTHLINT_CLANG_LIBRARIES: how the widthlint command links Clang and LLVM.
option(WIDTHLINT_STATIC_CLANG "Link Clang into widthlint, so that it runs without LLVM" OFF)
set(WIDTHLINT_CLANG_LIBRARIES clang-cpp LLVM)
if(NOT WIDTHLINT_STATIC_CLANG)
  return()
endif()

# Clang's exported archives all depend on the shared LLVM, so they are named as files. lld takes
# what is needed from them, in any order.
file(GLOB archives "${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a" "${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a")
list(FILTER archives EXCLUDE REGEX "libclang(Tidy|Daemon)[^/]*$")
find_library(WIDTHLINT_ZLIB libz.a HINTS "${LLVM_LIBRARY_DIR}" REQUIRED)
find_library(WIDTHLINT_ZSTD libzstd.a HINTS "${LLVM_LIBRARY_DIR}" REQUIRED)
set(system_libraries "${WIDTHLINT_ZLIB}" "${WIDTHLINT_ZSTD}" rt dl m pthread)
set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES LLVMDemangle ${system_libraries})
set(WIDTHLINT_CLANG_LIBRARIES ${archives} ${system_libraries})
add_link_options(-fuse-ld=lld -static-libstdc++ -static-libgcc LINKER:--gc-sections)
