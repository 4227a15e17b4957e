# A relocatable tree: the programs find lib/ and share/ from their own place. The component
# "command" is what the wheel holds; "editor" adds what works together with an installed LLVM.
if(SKBUILD)
  # pip puts these beside each other in the environment, so no Python starts before the program.
  set(bin "${SKBUILD_SCRIPTS_DIR}")
  set(lib "${SKBUILD_DATA_DIR}/lib")
  set(share "${SKBUILD_DATA_DIR}/share")
else()
  set(bin bin)
  set(lib lib)
  set(share share)
endif()
set(doc "${share}/doc/widthlint")

install(TARGETS widthlint widthlint-probe DESTINATION "${bin}" COMPONENT command)
file(REAL_PATH "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include" clang_headers)
# Not under lib/, which `pip install --target` drops.
install(DIRECTORY "${clang_headers}/" DESTINATION "${share}/widthlint/clang/include" COMPONENT command)
install(FILES LICENSE NOTICE DESTINATION "${doc}" COMPONENT command)
install(DIRECTORY docs DESTINATION "${doc}" COMPONENT manual)
if(SKBUILD)
  # For tests. The programs carry a copy of their own, with the probe's part.
  install(DIRECTORY driver/probe/entry/widthlint DESTINATION "${SKBUILD_PLATLIB_DIR}" COMPONENT command
    PATTERN _probe EXCLUDE PATTERN __pycache__ EXCLUDE)
  install(TARGETS widthlint-sparse DESTINATION "${SKBUILD_PLATLIB_DIR}/widthlint" COMPONENT command)
endif()
if(NOT WIDTHLINT_STATIC_CLANG)
  set_property(TARGET widthlint PROPERTY INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
endif()

if(TARGET widthlint-clangd)
  set_property(TARGET widthlint-clangd PROPERTY INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
  install(TARGETS widthlint-clangd DESTINATION "${bin}" COMPONENT editor)
endif()
install(PROGRAMS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/widthlint-tidy" DESTINATION "${bin}" COMPONENT editor)
install(TARGETS widthlint-tidy DESTINATION "${lib}" COMPONENT editor)
