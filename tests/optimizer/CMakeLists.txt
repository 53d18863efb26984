add_library(test_cases STATIC assembly.c case_file.c case_input.c listing.c verdict.c)
target_link_libraries(test_cases PUBLIC test_support hone_tuning)

add_executable(pass-tests expectations.c runner.c)
target_link_libraries(pass-tests PRIVATE test_cases)
add_test(NAME optimizer.cases COMMAND pass-tests ${CMAKE_CURRENT_SOURCE_DIR}/cases)

find_package(Threads REQUIRED)
add_library(test_library STATIC library.c)
target_link_libraries(test_library PUBLIC test_cases test_shapes test_unit)

foreach(name interface input host variations checks proofs limits)
  add_executable(optimizer-${name} ${name}_test.c)
  target_link_libraries(optimizer-${name} PRIVATE test_library)
  add_test(NAME optimizer.${name} COMMAND optimizer-${name})
endforeach()
target_compile_definitions(optimizer-variations PRIVATE
                           CASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/cases")
target_link_libraries(optimizer-host PRIVATE test_heap Threads::Threads)

# An object's own definitions win over libhone's, so these run with the checks on.
foreach(name variations checks proofs limits)
  target_sources(optimizer-${name} PRIVATE insides.c)
  target_link_libraries(optimizer-${name} PRIVATE hone_checked)
endforeach()
