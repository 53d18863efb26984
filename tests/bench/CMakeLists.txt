add_executable(bench-corpus corpus.c corpus_summary.c)
target_link_libraries(bench-corpus PRIVATE test_spirv_opt)

add_library(test_shapes STATIC shapes.c)
target_link_libraries(test_shapes PUBLIC test_support)

add_executable(bench-scaling scaling.c)
target_link_libraries(bench-scaling PRIVATE test_shapes)

add_executable(bench-limits limits.c)
target_link_libraries(bench-limits PRIVATE test_shapes)
string(COMPARE NOTEQUAL "${HONE_SANITIZE}" "" is_sanitized)
target_compile_definitions(bench-limits PRIVATE IS_SANITIZED=${is_sanitized})

# Only the outputs are judged here: times and memory are for people to read.
add_test(NAME bench.shapes_stay_valid COMMAND bench-scaling --validate)
add_test(NAME bench.limits_under_a_memory_cap COMMAND bench-limits)
set_tests_properties(bench.limits_under_a_memory_cap PROPERTIES SKIP_RETURN_CODE 77)

add_executable(bench-machine-code baseline.c compilers.c machine_code.c pipeline.c reflection.c)
target_link_libraries(bench-machine-code PRIVATE test_cases test_device test_spirv_opt)

# The project's own shaders against the counts in machine_code/, which are the current toolchain's.
set(execution ${PROJECT_SOURCE_DIR}/tests/execution)
set(interpreter ${CMAKE_CURRENT_BINARY_DIR}/generated/interpreter.comp)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${interpreter} DEPENDS ${execution}/generators/interpreter.py
  COMMAND Python3::Interpreter ${execution}/generators/interpreter.py 128 64 > ${interpreter})
foreach(action check record)
  add_custom_target(${action}-machine-code USES_TERMINAL DEPENDS ${interpreter}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install-compilers stable
    COMMAND bench-machine-code --stable --sources --baseline ${CMAKE_CURRENT_SOURCE_DIR}/machine_code
            $<$<STREQUAL:${action},record>:--record> ${PROJECT_BINARY_DIR}/samples/shaders
            ${execution} ${interpreter})
  add_dependencies(${action}-machine-code hone-sample)
endforeach()
