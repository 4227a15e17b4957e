configure_file(widthlint-tidy.in "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/widthlint-tidy" @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

widthlint_library(editor widthlint-project)

# Distributions ship clangd as archives, with no headers and no CMake targets for most of them.
file(GLOB clangd_archives
  "${LLVM_LIBRARY_DIR}/libclangd*.a" "${LLVM_LIBRARY_DIR}/libclangTidy*.a"
  "${LLVM_LIBRARY_DIR}/libclangDaemon.a" "${LLVM_LIBRARY_DIR}/libclangIncludeCleaner.a"
  "${LLVM_LIBRARY_DIR}/libclangQuery.a")
list(FILTER clangd_archives EXCLUDE REGEX "libclangTidy(Main|Plugin)")
set(clangd_tweaks "${LLVM_LIBRARY_DIR}/libclangDaemonTweaks.a")

set(remote_index "")
if(EXISTS "${LLVM_LIBRARY_DIR}/libclangdRemoteIndexProto.a")
  foreach(name grpc++ grpc gpr protobuf absl_synchronization)
    find_library(WIDTHLINT_${name}_LIBRARY ${name})
    list(APPEND remote_index "${WIDTHLINT_${name}_LIBRARY}")
  endforeach()
endif()

if(NOT EXISTS "${LLVM_LIBRARY_DIR}/libclangdMain.a" OR remote_index MATCHES NOTFOUND)
  message(STATUS "Skipping widthlint-clangd, which needs clangd's archives, gRPC and Protobuf")
  return()
endif()

add_executable(widthlint-clangd main/Main.cpp)
widthlint_precompile(widthlint-clangd)
target_compile_definitions(widthlint-clangd PRIVATE
  "WIDTHLINT_CLANGD_RESOURCES=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")
# Nothing refers to the refactorings: they register themselves.
target_link_libraries(widthlint-clangd PRIVATE widthlint-editor
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${clangd_tweaks}>" "$<LINK_GROUP:RESCAN,${clangd_archives}>"
  clang-cpp LLVM ${remote_index})
