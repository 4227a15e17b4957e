# LLVM's headers without its libraries: the plugin must take LLVM from its host process.
add_library(widthlint-base INTERFACE)
target_include_directories(widthlint-base INTERFACE "${PROJECT_SOURCE_DIR}")
target_include_directories(widthlint-base SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
# -fPIC for the programs too, because a precompiled header serves only one code model.
target_compile_options(widthlint-base INTERFACE
  -fPIC -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers)

include("${CMAKE_CURRENT_LIST_DIR}/Precompiled.cmake")

# widthlint_library(NAME [DEPENDENCY...]): widthlint-NAME, from every .cpp file in this folder.
function(widthlint_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(widthlint-${name} STATIC ${sources})
  target_link_libraries(widthlint-${name} PUBLIC widthlint-base ${ARGN})
  widthlint_precompile(widthlint-${name})
  set_property(GLOBAL APPEND PROPERTY WIDTHLINT_LIBRARIES widthlint-${name})
endfunction()

# widthlint_embed(TARGET FUNCTION FOLDER GLOB...): defines widthlint::FUNCTION(), which returns the
# matching files (see checks/model/EmbeddedFile.h), so that the programs need no data folder.
function(widthlint_embed target function folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${globs})
  widthlint_embed_files(${target} ${function} "${folder}" ${files})
endfunction()

# The same for the one file that the target BUILT makes.
function(widthlint_embed_target target function built)
  add_dependencies(${target} ${built})
  widthlint_embed_files(${target} ${function} "$<TARGET_FILE_DIR:${built}>" "$<TARGET_FILE:${built}>")
endfunction()

function(widthlint_embed_files target function folder)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/scripts/cmake/Embed.cmake")
  add_custom_command(OUTPUT "${output}" DEPENDS ${ARGN} "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFUNCTION=${function}" "-DFOLDER=${folder}"
            "-DFILES=${ARGN}" -P "${script}")
  target_sources(${target} PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()
