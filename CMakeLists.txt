cmake_minimum_required(VERSION 3.25)
project(widthlint VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

find_package(LLVM 22.1 CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "Building widthlint needs LLVM 22.1 and Clang with their libraries. "
    "On Debian or Ubuntu, scripts/setup installs them; elsewhere, set LLVM_DIR.")
endif()
find_package(Clang REQUIRED CONFIG HINTS "${LLVM_INSTALL_PREFIX}")

include(scripts/cmake/Targets.cmake)
include(scripts/cmake/StaticClang.cmake)

add_subdirectory(checks)
add_subdirectory(driver)
add_subdirectory(test)

include(scripts/cmake/Install.cmake)
