# One libFuzzer program for each tests/fuzz/NAME.c. scripts/fuzz builds and runs them.
if(NOT CMAKE_C_COMPILER_ID MATCHES Clang OR NOT WAKELOG_COMMAND)
  message(FATAL_ERROR "WAKELOG_FUZZ needs clang, and WAKELOG_COMMAND.")
endif()

wakelog_names(fuzzers tests/fuzz/*.c)
foreach(name ${fuzzers})
  add_executable(fuzz_${name} tests/fuzz/${name}.c)
  target_compile_options(fuzz_${name} PRIVATE -Wno-missing-prototypes)
  target_link_libraries(fuzz_${name} PRIVATE wakelog_tool)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
