# What test/lit.cfg.py needs to know about this build.
file(GENERATE OUTPUT paths.json CONTENT "{
  \"bin\": \"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\",
  \"lib\": \"${CMAKE_LIBRARY_OUTPUT_DIRECTORY}\",
  \"llvm\": \"${LLVM_TOOLS_BINARY_DIR}\"
}
")

find_package(GTest CONFIG QUIET)
if(GTest_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
  get_property(libraries GLOBAL PROPERTY WIDTHLINT_LIBRARIES)
  add_executable(widthlint-unit-tests EXCLUDE_FROM_ALL ${sources})
  widthlint_precompile(widthlint-unit-tests)
  target_link_libraries(widthlint-unit-tests PRIVATE
    ${libraries} GTest::gmock GTest::gtest_main clang-cpp LLVM)
  set_target_properties(widthlint-unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
endif()

add_subdirectory(fuzz)
