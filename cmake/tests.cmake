# One CTest test for each tests/unit/NAME.c (cmocka) and each tests/cli/NAME.bats.
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(FATAL_ERROR "The tests need cmocka. Run scripts/install-deps, or leave them out with "
                      "-DBUILD_TESTING=OFF.")
endif()
enable_testing()

wakelog_names(units tests/unit/*.c)
foreach(name ${units})
  add_executable(unit_${name} tests/unit/${name}.c)
  target_link_libraries(unit_${name} PRIVATE wakelog_tool PkgConfig::CMOCKA m)
  add_test(NAME unit/${name} COMMAND unit_${name})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300 ENVIRONMENT CMOCKA_MESSAGE_OUTPUT=TAP)
endforeach()

list(JOIN sanitizer_flags " " test_flags)
set(suite_environment WAKELOG_BUILD=${PROJECT_BINARY_DIR} WAKELOG_TEST_CFLAGS=${test_flags}
                      CC=${CMAKE_C_COMPILER})
wakelog_names(suites tests/cli/*.bats)
foreach(name ${suites})
  add_test(NAME cli/${name} COMMAND bats --tap --print-output-on-failure
                                    ${PROJECT_SOURCE_DIR}/tests/cli/${name}.bats)
  set_tests_properties(cli/${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${suite_environment}")
  if(name MATCHES "guest|toolchain|platforms")
    set_tests_properties(cli/${name} PROPERTIES COST 100) # the longest start first
  endif()
endforeach()
