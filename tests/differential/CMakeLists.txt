add_executable(differential assembly.c blocks.c descriptors.c expressions.c linked.c loops.c
               poison.c ranges.c rig.c shader.c statements.c tester.c trial.c types.c zeroing.c)
target_link_libraries(differential PRIVATE test_spirv_opt test_device)
hone_add_device_test(differential.fixed_seeds differential --seeds 100)
# Agreement means nothing if Hone left every shader alone.
set_tests_properties(differential.fixed_seeds PROPERTIES FAIL_REGULAR_EXPRESSION "\n0 rewritten")
