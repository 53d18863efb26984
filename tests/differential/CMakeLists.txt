add_executable(differential assembly.c blocks.c descriptors.c expressions.c linked.c loops.c nests.c
               poison.c ranges.c rig.c shader.c statements.c tester.c trial.c types.c zeroing.c)
target_link_libraries(differential PRIVATE test_spirv_opt test_device)
hone_add_device_test(differential.fixed_seeds differential --seeds 100)
# Agreement means nothing if Hone left every shader alone.
set_tests_properties(differential.fixed_seeds PROPERTIES FAIL_REGULAR_EXPRESSION "\n0 rewritten")

add_executable(differential-floats depth.c float_chains.c float_tester.c)
target_link_libraries(differential-floats PRIVATE test_layered)
hone_add_device_test(differential.depth_prepass differential-floats --seeds 2)
hone_add_device_test(differential.floats differential-floats --first 14 --seeds 6)
# These seeds have a rewrite that runs faster in each stage, which is where bits are at risk.
set_tests_properties(differential.floats PROPERTIES FAIL_REGULAR_EXPRESSION "runs faster: 0 ")
