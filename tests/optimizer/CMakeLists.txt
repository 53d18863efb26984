add_library(test_cases STATIC assembly.c case_file.c case_input.c listing.c)
target_link_libraries(test_cases PUBLIC test_support)

add_executable(pass-tests expectations.c runner.c)
target_link_libraries(pass-tests PRIVATE test_cases)
add_test(NAME optimizer.cases COMMAND pass-tests ${CMAKE_CURRENT_SOURCE_DIR}/cases)
