# With libFuzzer among the sanitizers it drives the targets; otherwise replay.c does.
function(add_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RUNS" "SOURCES;LIBRARIES;SEEDS")
  add_executable(fuzz-${name} ${arg_SOURCES})
  target_link_libraries(fuzz-${name} PRIVATE test_support ${arg_LIBRARIES})
  if(HONE_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-${name} PRIVATE replay.c)
    add_test(NAME fuzz.${name} COMMAND fuzz-${name} --runs ${arg_RUNS}
             ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name} ${arg_SEEDS})
  endif()
endfunction()

set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
add_fuzz_target(optimize SOURCES optimize.c mutate_module.c RUNS 5000 SEEDS ${seeds})
add_fuzz_target(settings SOURCES settings.c LIBRARIES hone_settings RUNS 20000)
add_fuzz_target(tuning SOURCES tuning.c LIBRARIES hone_tuning RUNS 20000)
add_fuzz_target(profile SOURCES profile.c LIBRARIES hone_cli RUNS 5000)

add_executable(fuzz-seeds seeds.c)
target_link_libraries(fuzz-seeds PRIVATE test_cases)
add_test(NAME fuzz.make_seeds COMMAND fuzz-seeds --to ${seeds} ../optimizer/cases ../execution
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(fuzz.make_seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)
if(TEST fuzz.optimize)
  set_tests_properties(fuzz.optimize PROPERTIES FIXTURES_REQUIRED fuzz_seeds)
endif()
