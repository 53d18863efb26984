/* Which code each dispatch gets. */
#include "program.h"

#include "support/glsl.h"

static void earn_a_variant(void) {
    run(steady, WINDOW_SIZE + 2 * TRIAL_SAMPLES);
    assert_int_equal(run(steady, 8), 8);
}

/* Submits the recorder's buffer. `expected` has an O or a V for each of its dispatches. */
static void expect_dispatched(const char *expected) {
    mock_gpu.dispatch_count = 0;
    submit(end(recorder.commands));
    char seen[32] = "";
    for (unsigned i = 0; i < mock_gpu.dispatch_count; i++)
        seen[i] = mock_is_variant(mock_gpu.dispatched[i]) ? 'V' : 'O';
    assert_string_equal(seen, expected);
}

TEST(a_faster_variant_is_kept) {
    open_adaptive();
    assert_int_equal(run(steady, WINDOW_SIZE), 0);
    assert_int_equal(logged("trial: push 0=24 4=100 8=1\n"), 1);
    assert_int_equal(run(steady, 2 * TRIAL_SAMPLES), TRIAL_SAMPLES);
    assert_int_equal(logged("kept: push 0=24 4=100 8=1, 1000 -> 100 ns"), 1);
    assert_int_equal(run(steady, 10), 10);
    recorder_close();

    const cJSON *record = record_at("variant", -1);
    assert_string_equal(text_in(record, "state"), "kept");
    assert_int_equal(number_in(record, "original_ns"), 1000);
    assert_int_equal(number_in(record, "variant_ns"), 100);
    const cJSON *second = cJSON_GetArrayItem(cJSON_GetObjectItem(record, "values"), 1);
    assert_int_equal(number_in(second, "offset"), 4);
    assert_int_equal(number_in(second, "value"), 100);
    assert_int_equal(variant_dispatches(), TRIAL_SAMPLES + 10);
}

TEST(a_variant_that_is_no_faster_is_dropped_for_good) {
    open_adaptive();
    mock_gpu.variant_ticks = 990;
    assert_int_equal(run(steady, 500), TRIAL_SAMPLES);
    assert_int_equal(logged("trial:"), 1);
    assert_string_equal(text_in(record_at("variant", -1), "state"), "dropped");
}

/* Every `period`th dispatch meets a quiet GPU, and the others a busy one. */
static void run_with_noise(unsigned times, unsigned period) {
    for (unsigned i = 0; i < times; i++) {
        mock_gpu.work_ticks = i % period ? 9000 : 1000;
        mock_gpu.variant_ticks = i % period ? 9000 : 100;
        run(steady, 1);
    }
}

TEST(an_unclear_trial_is_repeated) {
    open_adaptive();
    run(steady, WINDOW_SIZE);
    run_with_noise(2 * TRIAL_SAMPLES, 2);
    assert_int_equal(logged("a dispatch"), 0);
    run_with_noise(2 * TRIAL_SAMPLES, 1);
    assert_int_equal(logged("kept:"), 1);
}

TEST(a_trial_that_stays_unclear_ends) {
    open_adaptive();
    run(steady, WINDOW_SIZE);
    run_with_noise(MAX_TRIAL_ROUNDS * 2 * TRIAL_SAMPLES, 2);
    assert_int_equal(logged("dropped:"), 1);
}

TEST(only_like_dispatches_are_compared) {
    open_adaptive();
    run(steady, WINDOW_SIZE);
    mock_gpu.variant_ticks = 2000;
    /* The slower variant happens to get the small dispatches at first. */
    for (unsigned i = 0; i < 200; i++)
        run_groups(steady, i < 40 && __builtin_parity(i) ? 1 : 50);
    assert_int_equal(logged("dropped: push 0=24 4=100 8=1, 50000 -> 100000 ns"), 1);
}

TEST(a_trial_without_like_dispatches_ends) {
    open_adaptive();
    for (unsigned i = 1; i <= WINDOW_SIZE + MAX_TRIAL_RUNS; i++)
        run_groups(steady, i);
    assert_int_equal(logged("dropped: push 0=24 4=100 8=1\n"), 1);
}

TEST(without_a_profile_only_trials_are_timed) {
    unsetenv("HONE_PROFILE");
    open_adaptive();
    earn_a_variant();
    assert_int_equal(mock_gpu.timestamps, 2 * 2 * TRIAL_SAMPLES);
}

TEST(partial_and_overlapping_pushes_are_followed) {
    open_adaptive();
    earn_a_variant();
    const VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
    VkCommandBuffer commands = begin(recorder.commands, 0);
    bind_compute(commands, pipeline);
    push(commands, compute, 0, 8, &steady);
    dispatch(commands, 1); /* the mode is still unknown */
    push(commands, compute, 4, 8, &steady.count);
    dispatch(commands, 1);
    push(commands, compute, 8, 8, (uint32_t[]){1, 77});
    push(commands, compute, 248, 16, (uint32_t[4]){0});
    push(commands, compute, 400, 16, (uint32_t[4]){0});
    COMMAND(CmdDispatchIndirect)(commands, VK_NULL_HANDLE, 0);
    push(commands, compute, 4, 4, (uint32_t[]){101});
    dispatch(commands, 1);
    VkPushConstantsInfoKHR info = {
        .stageFlags = compute, .offset = 4, .size = 4, .pValues = &steady.count};
    COMMAND(CmdPushConstants2KHR)(commands, &info);
    dispatch(commands, 1);
    push(commands, VK_SHADER_STAGE_FRAGMENT_BIT, 0, 4, &steady);
    dispatch(commands, 1);
    expect_dispatched("OVVOVO");
}

TEST(binding_again_keeps_the_variant_and_binding_another_does_not) {
    open_adaptive();
    earn_a_variant();
    VkPipeline other = new_pipeline(0, NULL);
    VkCommandBuffer commands = begin_with(recorder.commands, steady);
    VkPipeline order[] = {pipeline, pipeline, other, pipeline};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        bind_compute(commands, order[i]);
        dispatch(commands, 1);
    }
    expect_dispatched("VVOV");
}

TEST(a_shader_object_gets_variants_too) {
    open_adaptive();
    VkShaderCreateInfoEXT info = {.stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                  .codeSize = code.count * sizeof *code.words,
                                  .pCode = code.words,
                                  .pName = "main",
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges = &(VkPushConstantRange){
                                      VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof steady}};
    VkShaderEXT shader;
    assert_int_equal(CALL(&recorder.app, CreateShadersEXT, 1, &info, NULL, &shader), VK_SUCCESS);
    mock_gpu.own_pipelines[1] = HANDLE_OF(VkPipeline, shader);
    for (int i = 0; i < 100; i++) {
        COMMAND(CmdBindShadersEXT)(begin_with(recorder.commands, steady), 1, &info.stage, &shader);
        dispatch(recorder.commands, 1);
        submit(end(recorder.commands));
        await_worker();
    }
    assert_true(mock_is_variant(last_dispatched()));
    assert_int_equal(logged("kept:"), 1);
    CALL(&recorder.app, DestroyShaderEXT, shader, NULL);
}

TEST(secondaries_have_their_own_state) {
    open_adaptive();
    earn_a_variant();
    VkCommandBuffer secondary = new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    dispatch(begin_with(secondary, steady), 1);
    end(secondary);
    VkCommandBuffer commands = begin_with(recorder.commands, steady);
    COMMAND(CmdExecuteCommands)(commands, 1, &secondary);
    bind_compute(commands, pipeline);
    dispatch(commands, 1);
    expect_dispatched("VO");
}

TEST(values_that_cannot_be_known_get_the_original) {
    open_adaptive();
    earn_a_variant();
    VkCommandBuffer commands = begin_with(recorder.commands, steady);
    dispatch(commands, 1);
    COMMAND(CmdPushDataEXT)(commands, NULL);
    dispatch(commands, 1);

    VkPushConstantsInfoKHR info = {
        .stageFlags = VK_SHADER_STAGE_ALL, .size = sizeof steady, .pValues = &steady};
    COMMAND(CmdPushConstants2KHR)(commands, &info);
    dispatch(commands, 1);
    VkPushConstantsInfoKHR extended = info;
    extended.pNext = &(VkBaseInStructure){.sType = VK_STRUCTURE_TYPE_MAX_ENUM};
    COMMAND(CmdPushConstants2KHR)(commands, &extended);
    dispatch(commands, 1);

    COMMAND(CmdPushConstants2KHR)(commands, &info);
    dispatch(commands, 1);
    COMMAND(CmdExecuteGeneratedCommandsEXT)(commands, VK_FALSE, NULL);
    bind_compute(commands, pipeline);
    dispatch(commands, 1);
    expect_dispatched("VOVOVOO");
}

TEST(commands_from_the_future_are_safe) {
    open_adaptive();
    earn_a_variant();
    App *app = &recorder.app;
    void (*dispatch9)(VkCommandBuffer) =
        (void (*)(VkCommandBuffer))app->device_proc_address(app->device, "vkCmdDispatch9");
    VkCommandBuffer commands = begin_with(recorder.commands, steady);
    dispatch(commands, 1);
    push(commands, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, (uint32_t[]){25});
    dispatch9(commands);
    expect_dispatched("VO");

    app->device_proc_address(app->device, "vkCmdPushConstants9");
    assert_int_equal(run(steady, 4), 0);
    assert_int_equal(logged("cannot follow vkCmdPushConstants9"), 1);
}

TEST(a_changing_word_is_left_out) {
    open_adaptive();
    for (uint32_t i = 1; i < 100; i++)
        run((Push){i, 100, 1, i, 2}, 1);
    assert_int_equal(logged("trial:"), 1);
    assert_int_equal(logged("kept: push 4=100 8=1,"), 1);
}

TEST(a_slowly_changing_word_is_left_out_in_the_end) {
    open_adaptive();
    for (uint32_t frame = 1; frame < 20; frame++)
        run((Push){frame, 100, 1, 0, 2}, 80);
    assert_in_range(logged("trial:"), 1, 4);
    assert_int_equal(logged("kept: push 4=100 8=1,"), 1);
}

TEST(a_few_sets_of_values_each_get_a_variant) {
    open_adaptive();
    unsigned late_variant_runs = 0;
    for (uint32_t i = 0; i < 600; i++)
        late_variant_runs += run((Push){3 + i % 3, 100, i % 3, 0, 2}, 1) && i >= 500;
    assert_int_equal(late_variant_runs, 100);
    assert_int_equal(logged("kept: push 0="), 3);
}

TEST(ever_changing_values_cause_no_compile_storm) {
    open_adaptive();
    for (uint32_t i = 1; i < 2000; i++)
        run((Push){i, i, i, 0, 2}, 1);
    assert_int_equal(logged("adaptive "), 0);
    for (uint32_t i = 1; i < 2000; i++)
        run((Push){i, i, i, 0, 2}, 1 + 63 * (i % 16 == 0));
    assert_in_range(logged("trial:"), 1, MAX_PIPELINE_VARIANTS);
}

TEST(some_pipelines_are_left_alone) {
    open_adaptive();
    VkBaseInStructure unknown = {.sType = VK_STRUCTURE_TYPE_MAX_ENUM};
    VkPipeline pipelines[] = {new_pipeline(VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT, NULL),
                              new_pipeline(0, &unknown)};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        pipeline = pipelines[i];
        assert_int_equal(run(steady, 100), 0);
    }
    recorder_close();
    setenv("HONE_LEVEL", "off", true);
    open_adaptive();
    assert_int_equal(run(steady, 100), 0);
}

TEST(a_queue_without_timestamps_holds_no_trial) {
    open_adaptive();
    VkCommandPool pool = new_pool(FAMILY_UNTIMED, 0);
    VkCommandBuffer timed = recorder.commands;
    run(steady, WINDOW_SIZE);
    recorder.commands = new_buffer(pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    assert_int_equal(run(steady, 100), 0);
    recorder.commands = timed;
    earn_a_variant();
    CALL(&recorder.app, DestroyCommandPool, pool, NULL);
}

static void open_with(const char *body) {
    Spirv integers = code;
    char *source = format("#version 450\n"
                          "layout(binding = 0) buffer B { uint data[]; };\n"
                          "layout(binding = 1) buffer F { float x; };\n"
                          "layout(push_constant) uniform P { uint divisor, count, mode; };\n"
                          "void main() { for (uint i = 0; i < count; i++) data[i] /= divisor; %s }",
                          body);
    code = glsl_must_compile("a.comp", source, 3, DEBUG_INFO_NONE);
    free(source);
    open_adaptive();
    spirv_free(&code);
    code = integers;
}

/* The mode decides which float operations meet; the divisor and the count do not. */
static void run_with_floats(void) {
    open_with("x *= mode == 1 ? 0.3 : 0.7;");
    earn_a_variant();
}

TEST(values_that_leave_no_float_arithmetic_are_baked) {
    open_with("if (mode == 2) x = sin(x * float(count));");
    earn_a_variant();
    assert_int_equal(logged("kept: push 0=24 4=100 8=1, "), 1);
}

TEST(values_that_leave_some_are_not) {
    open_with("if (mode == 1) x = sin(x * float(count));");
    run(steady, WINDOW_SIZE);
    assert_int_equal(logged("only level fast bakes these values"), 1);
    assert_int_equal(logged("trial"), 0);
}

TEST(a_word_that_shapes_floats_is_left_out) {
    run_with_floats();
    assert_int_equal(logged("kept: push 0=24 4=100, "), 1);
    assert_int_equal(logged("words that shape floats, 1 of 3"), 1);
}

TEST(level_fast_bakes_words_that_shape_floats) {
    setenv("HONE_LEVEL", "fast", true);
    run_with_floats();
    assert_int_equal(logged("kept: push 0=24 4=100 8=1, "), 1);
}

TEST(values_left_to_the_driver_reach_the_variant) {
    setenv("HONE_SPECIALIZE", "false", true);
    open_adaptive();
    earn_a_variant();
    assert_true(is_left_to_driver(MOCK_OBJECT(MockPipeline, last_dispatched())->stages, 42));
}

static void begin_rendering(VkCommandBuffer commands, VkRenderingFlags flags) {
    COMMAND(CmdBeginRenderingKHR)(commands, &(VkRenderingInfo){.flags = flags});
}

/* The mock GPU aborts at a bind or a query command in a pass, suspended or not. */
TEST(a_trial_records_nothing_in_a_suspended_pass) {
    unsetenv("HONE_PROFILE");
    open_adaptive();
    run(steady, WINDOW_SIZE);
    VkCommandBuffer resuming = begin(new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY), 0);
    begin_rendering(resuming, VK_RENDERING_RESUMING_BIT);
    COMMAND(CmdEndRenderingKHR)(resuming);
    VkCommandBuffer commands = begin_with(recorder.commands, steady);
    for (int i = 0; i < 2 * TRIAL_SAMPLES; i++)
        dispatch(commands, 1);
    begin_rendering(commands, VK_RENDERING_SUSPENDING_BIT);
    COMMAND(CmdEndRenderingKHR)(commands);
    push(commands, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, (uint32_t[]){25});
    mock_gpu.is_paused = true;
    submit(end(commands));
    submit(end(resuming));
    wait_idle();
    assert_int_equal(logged("kept:"), 1);
}

TEST(nothing_is_bound_in_a_render_pass) {
    unsetenv("HONE_PROFILE");
    open_adaptive();
    earn_a_variant();
    VkCommandBuffer secondary =
        end(begin(new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY),
                  VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT));
    VkCommandBuffer commands = begin_with(recorder.commands, steady);
    dispatch(commands, 1);
    begin_rendering(commands, 0);
    dispatch(commands, 1); /* as tile shading allows */
    push(commands, VK_SHADER_STAGE_ALL, 0, 4, (uint32_t[]){25});
    COMMAND(CmdEndRenderingKHR)(commands);
    push(commands, VK_SHADER_STAGE_ALL, 0, 4, &steady);
    dispatch(commands, 1);
    begin_rendering(commands, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    COMMAND(CmdExecuteCommands)(commands, 1, &secondary);
    COMMAND(CmdEndRenderingKHR)(commands);
    expect_dispatched("VOV");
}

/* The mock GPU keeps its state from one command buffer to the next. */
TEST(no_command_buffer_inherits_a_variant) {
    open_adaptive();
    earn_a_variant();
    VkCommandBuffer heir = begin(new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY), 0);
    push(heir, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, (uint32_t[]){25});
    dispatch(heir, 1);
    VkCommandBuffer first = new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    dispatch(begin_with(first, steady), 1);
    mock_gpu.is_paused = true;
    submit(end(first));
    end(heir);
    COMMAND(CmdExecuteCommands)(begin(recorder.commands, 0), 1, &heir);
    mock_gpu.is_paused = false;
    expect_dispatched("VO");
}

TEST(dispatches_by_address_are_adapted_and_compared_by_their_address) {
    open_adaptive();
    for (unsigned i = 0; i < 100; i++) {
        VkDispatchIndirect2InfoKHR info = {.addressRange.address = i % 3 ? 50 : 1};
        COMMAND(CmdDispatchIndirect2KHR)(begin_with(recorder.commands, steady), &info);
        submit(end(recorder.commands));
        await_worker();
    }
    assert_int_equal(logged("kept: push 0=24 4=100 8=1, 50000 -> 5000 ns"), 1);
}

TEST(nothing_is_recorded_where_a_pass_could_be_missed) {
    open_adaptive();
    recorder.app.device_proc_address(recorder.app.device, "vkCmdBeginRendering9");
    assert_int_equal(run(steady, 100), 0);
    assert_int_equal(mock_gpu.timestamps, 0);
    assert_int_equal(logged("cannot follow vkCmdBeginRendering9"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORDING(a_faster_variant_is_kept),
        RECORDING(a_variant_that_is_no_faster_is_dropped_for_good),
        RECORDING(an_unclear_trial_is_repeated),
        RECORDING(a_trial_that_stays_unclear_ends),
        RECORDING(only_like_dispatches_are_compared),
        RECORDING(a_trial_without_like_dispatches_ends),
        RECORDING(without_a_profile_only_trials_are_timed),
        RECORDING(partial_and_overlapping_pushes_are_followed),
        RECORDING(binding_again_keeps_the_variant_and_binding_another_does_not),
        RECORDING(a_shader_object_gets_variants_too),
        RECORDING(secondaries_have_their_own_state),
        RECORDING(values_that_cannot_be_known_get_the_original),
        RECORDING(commands_from_the_future_are_safe),
        RECORDING(a_changing_word_is_left_out),
        RECORDING(a_slowly_changing_word_is_left_out_in_the_end),
        RECORDING(a_few_sets_of_values_each_get_a_variant),
        RECORDING(ever_changing_values_cause_no_compile_storm),
        RECORDING(some_pipelines_are_left_alone),
        RECORDING(a_queue_without_timestamps_holds_no_trial),
        RECORDING(a_word_that_shapes_floats_is_left_out),
        RECORDING(values_that_leave_no_float_arithmetic_are_baked),
        RECORDING(values_that_leave_some_are_not),
        RECORDING(level_fast_bakes_words_that_shape_floats),
        RECORDING(values_left_to_the_driver_reach_the_variant),
        RECORDING(a_trial_records_nothing_in_a_suspended_pass),
        RECORDING(nothing_is_bound_in_a_render_pass),
        RECORDING(no_command_buffer_inherits_a_variant),
        RECORDING(dispatches_by_address_are_adapted_and_compared_by_their_address),
        RECORDING(nothing_is_recorded_where_a_pass_could_be_missed),
    };
    return cmocka_run_group_tests(tests, compile_code, free_code);
}
