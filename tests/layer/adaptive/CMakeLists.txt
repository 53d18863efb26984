add_library(test_adaptive_program STATIC program.c)
target_link_libraries(test_adaptive_program PUBLIC test_mock)

foreach(name policy worker)
  add_executable(layer-adaptive-${name} ${name}_test.c)
  target_link_libraries(layer-adaptive-${name} PRIVATE test_adaptive_program)
  add_test(NAME layer.adaptive.${name} COMMAND layer-adaptive-${name})
endforeach()
target_link_options(layer-adaptive-worker PRIVATE LINKER:--wrap=os_sleep_ms)

add_executable(layer-adaptive-random random_test.c)
target_link_libraries(layer-adaptive-random PRIVATE test_records hone_gpu hone_layer)
add_dependencies(layer-adaptive-random VkLayer_hone)
hone_add_device_test(layer.adaptive.random layer-adaptive-random)
# The driver and the validation layer are not instrumented, so their own locking goes unseen.
set_property(TEST layer.adaptive.random APPEND PROPERTY ENVIRONMENT
             TSAN_OPTIONS=ignore_noninstrumented_modules=1)

set_tests_properties(layer.adaptive.policy layer.adaptive.worker layer.adaptive.random
                     PROPERTIES LABELS threads TIMEOUT 300)

add_executable(bench-adaptive benchmark.c)
target_link_libraries(bench-adaptive PRIVATE hone_cli hone_gpu)
add_dependencies(bench-adaptive VkLayer_hone)
hone_add_shaders(bench-adaptive SOURCES ${PROJECT_SOURCE_DIR}/samples/shaders/push_constants.comp)
