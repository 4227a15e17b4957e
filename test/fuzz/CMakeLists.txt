# widthlint_fuzzer(NAME LIBRARY...): fuzz-NAME, from NAMEFuzzer.cpp. See scripts/fuzz.
# Ordinary builds only compile it, so that it cannot rot.
function(widthlint_fuzzer name)
  if(WIDTHLINT_FUZZ)
    add_executable(fuzz-${name} ${name}Fuzzer.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${name}Fuzzer.cpp)
  endif()
  widthlint_precompile(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN} LLVM)
endfunction()

widthlint_fuzzer(Baseline widthlint-baseline clang-cpp)
widthlint_fuzzer(Configuration widthlint-config)
widthlint_fuzzer(Report widthlint-report)
widthlint_fuzzer(Mlir widthlint-abi-ir widthlint-rules widthlint-report)
widthlint_fuzzer(Tokens widthlint-tokens widthlint-branches clang-cpp)
