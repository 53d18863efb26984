add_executable(pass-tests assembly.c case_file.c expectations.c listing.c runner.c)
target_link_libraries(pass-tests PRIVATE test_support)
add_test(NAME optimizer.cases COMMAND pass-tests ${CMAKE_CURRENT_SOURCE_DIR}/cases)
