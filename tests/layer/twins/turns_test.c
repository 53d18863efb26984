/* Turns and their pairs, on a mock GPU whose clock is exact. What is asserted holds whichever way
 * the lots fall. */
#include "measuring.h"

static void expect_ratio(const cJSON *turns, uint64_t a, uint64_t b) {
    assert_true(number_in(turns, "pairs") > 0);
    const cJSON *batch;
    cJSON_ArrayForEach (batch, cJSON_GetObjectItem(turns, "batches"))
        assert_int_equal(b * (uint64_t)batch->child->valuedouble,
                         a * (uint64_t)batch->child->next->valuedouble);
}

static void present(void) {
    COMMAND(QueuePresentKHR)((VkQueue)recorder.app.device, &(VkPresentInfoKHR){0});
}

/* The first turn has no submission before it, and so no place in a series. */
static VkPipeline open_after_first_turn(void) {
    VkPipeline pipeline = open_with_pipeline();
    submit_dispatch(pipeline, 1);
    return pipeline;
}

TEST(each_side_is_timed_in_bounded_room) {
    VkPipeline pipeline = open_after_first_turn();
    unsigned own_turns = 0;
    for (int turn = 0; turn < 2000; turn++)
        own_turns += submit_dispatch(pipeline, 1) == pipeline;
    recorder_close();
    assert_int_equal(own_turns, 1000);
    const cJSON *turns = turns_of_pipeline(0);
    assert_in_range(number_in(turns, "pairs"), 900, 1000);
    assert_in_range(cJSON_GetArraySize(cJSON_GetObjectItem(turns, "batches")), 16, 32);
    assert_int_equal(side_total(turns, 0), ORIGINAL_TICKS * number_in(turns, "runs"));
    assert_int_equal(side_total(turns, 1), REWRITE_TICKS * number_in(turns, "runs"));
    assert_int_equal(number_in(turns, "count"), 1999);
    assert_int_equal(number_in(turns, "fixed_ns"), 0);
    expect_ratio(turns_of("all_work", 0), 3, 1);
    assert_in_range(record_count("turns"), 2, 12);
}

TEST(equal_sides_need_no_twin_and_are_timed_all_the_same) {
    setenv("HONE_LEVEL", "off", true);
    unsetenv("HONE_PASSES");
    VkPipeline pipeline = open_with_pipeline();
    for (int turn = 0; turn < 20; turn++)
        assert_true(submit_dispatch(pipeline, 1) == pipeline);
    recorder_close();
    assert_int_equal(mock.compilations, 1);
    expect_ratio(turns_of_pipeline(0), 1, 1);
}

TEST(a_pipelines_first_turn_on_each_side_is_in_no_pair) {
    VkPipeline pipeline = open_with_pipeline();
    mock_gpu.twin_ticks = mock_gpu.work_ticks = 1000000;
    for (int turn = 0; turn < 20; turn++) {
        if (submit_dispatch(pipeline, 1) == pipeline)
            mock_gpu.work_ticks = REWRITE_TICKS;
        else
            mock_gpu.twin_ticks = ORIGINAL_TICKS;
    }
    recorder_close();
    const cJSON *turns = turns_of_pipeline(0);
    expect_ratio(turns, 3, 1);
    assert_int_equal(cJSON_GetObjectItem(turns, "first")->child->valueint, 1000000);
    assert_true(number_in(turns, "gpu_ns") < 1000000);
}

TEST(dispatches_are_paired_with_those_of_their_size) {
    VkPipeline pipeline = open_with_pipeline();
    for (uint32_t turn = 0; turn < 400; turn++)
        submit_dispatch(pipeline, 1 + turn * turn % 7);
    recorder_close();
    expect_ratio(turns_of_pipeline(0), 3, 1);
    expect_ratio(turns_of("all_work", 0), 3, 1);
}

/* In a fixed order of sides, each of the four would be on one side for ever. */
TEST(each_submission_of_a_series_gets_both_sides_equally) {
    recorder_open((AppConfig){0});
    VkPipeline pipelines[4];
    unsigned own_turns[COUNT_OF(pipelines)] = {0};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        pipelines[i] = new_pipeline();
    submit_dispatch(pipelines[3], 1);
    for (int round = 0; round < 10; round++)
        for (size_t i = 0; i < COUNT_OF(pipelines); i++)
            own_turns[i] += submit_dispatch(pipelines[i], 1) == pipelines[i];
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        assert_int_equal(own_turns[i], 5);
}

/* Nothing tells the layer that every second submission is five times the work. */
TEST(a_hidden_period_is_noise_and_no_bias) {
    VkPipeline pipeline = open_after_first_turn();
    for (int turn = 0; turn < 8000; turn++) {
        mock_gpu.twin_ticks = mock_gpu.work_ticks = turn % 2 ? 5000 : 1000;
        submit_dispatch(pipeline, 1);
    }
    recorder_close();
    const cJSON *turns = turns_of_pipeline(0);
    /* Over seven standard deviations either way. */
    assert_in_range(100 * side_total(turns, 1) / side_total(turns, 0), 84, 118);
}

TEST(the_total_weighs_each_pipeline_by_its_time) {
    VkPipeline rewritten = open_with_pipeline();
    Stage stage;
    VkComputePipelineCreateInfo info = compute_info(&stage, VK_NULL_HANDLE, sample_code(0), VALUE);
    info.flags = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT;
    VkPipeline unchanged = own(create_compute(&recorder.app, info));
    for (int turn = 0; turn < 40; turn++) {
        bind_compute(begin(recorder.commands, 0), unchanged);
        dispatch(recorder.commands, 7);
        bind_compute(recorder.commands, rewritten);
        dispatch(recorder.commands, 1);
        submit(end(recorder.commands));
    }
    recorder_close();
    expect_ratio(turns_of_pipeline(0), 3, 1);
    expect_ratio(turns_of_pipeline(1), 1, 1);
    uint64_t pairs = number_in(turns_of_pipeline(0), "pairs");
    expect_ratio(turns_of("all_work", 0), 10, 8);
    assert_int_equal(number_in(turns_of("all_work", 0), "pairs"), pairs);
}

TEST(a_command_buffer_that_is_recorded_once_cannot_take_turns) {
    submit_dispatch(open_with_pipeline(), 1);
    for (int i = 0; i < 20; i++)
        submit(recorder.commands);
    recorder_close();
    const cJSON *turns = turns_of("all_work", 0);
    assert_int_equal(number_in(turns, "count"), 20);
    assert_int_equal(number_in(turns, "fixed_ns"), number_in(turns, "gpu_ns"));
    assert_int_equal(number_in(turns, "pairs"), 0);
}

static VkCommandBuffer record_secondary(VkCommandBuffer secondary, VkPipeline pipeline) {
    draw_with(begin(secondary, VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT), pipeline);
    return end(secondary);
}

static void submit_pass_of(VkCommandBuffer secondary) {
    COMMAND(CmdBeginRenderingKHR)(begin(recorder.commands, 0), &(VkRenderingInfo){0});
    COMMAND(CmdExecuteCommands)(recorder.commands, 1, &secondary);
    COMMAND(CmdEndRenderingKHR)(recorder.commands);
    submit(end(recorder.commands));
}

TEST(a_secondary_takes_turns_as_long_as_it_is_recorded_anew) {
    VkPipeline pipeline = open_with_pipeline();
    VkCommandBuffer secondary = new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    for (int turn = 0; turn < 20; turn++)
        submit_pass_of(record_secondary(secondary, pipeline));
    uint64_t start = mock_gpu.clock;
    for (int turn = 0; turn < 20; turn++)
        submit_pass_of(secondary);
    recorder_close();
    expect_ratio(turns_of_pipeline(0), 3, 1);
    assert_int_equal(number_in(turns_of_pipeline(0), "fixed_ns"), mock_gpu.clock - start);
}

TEST(a_pass_that_was_recorded_on_both_sides_is_in_no_pair) {
    VkPipeline pipeline = open_with_pipeline(), other = new_pipeline();
    VkCommandBuffer secondary = new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    for (int round = 0; round < 200; round++) {
        record_secondary(secondary, pipeline);
        submit_dispatch(other, 1);
        COMMAND(CmdBeginRenderingKHR)(begin(recorder.commands, 0), &(VkRenderingInfo){0});
        draw_with(recorder.commands, pipeline);
        COMMAND(CmdExecuteCommands)(recorder.commands, 1, &secondary);
        COMMAND(CmdEndRenderingKHR)(recorder.commands);
        submit(end(recorder.commands));
    }
    recorder_close();
    expect_ratio(turns_of_pipeline(0), 3, 1);
    assert_true(number_in(turns_of_pipeline(0), "fixed_ns") > 0);
}

TEST(generated_commands_find_the_applications_own_pipeline_bound) {
    VkPipeline pipeline = open_with_pipeline();
    for (unsigned turn = 0; turn < 8; turn++) {
        bind_compute(begin(recorder.commands, 0), pipeline);
        COMMAND(CmdExecuteGeneratedCommandsEXT)(recorder.commands, VK_FALSE, NULL);
        bind_compute(recorder.commands, pipeline);
        dispatch(recorder.commands, 1);
        submit(end(recorder.commands));
    }
    for (unsigned i = 0; i < mock_gpu.dispatch_count; i++)
        assert_true(mock_gpu.dispatched[i] == pipeline);
    recorder_close();
    assert_int_equal(number_in(turns_of_pipeline(0), "pairs"), 0);
}

TEST(a_frame_is_on_one_side_in_all_its_submissions) {
    VkPipeline pipeline = open_with_pipeline();
    present();
    for (int frame = 0; frame < 40; frame++) {
        VkPipeline first = submit_dispatch(pipeline, 1);
        assert_true(submit_dispatch(pipeline, 2) == first);
        present();
    }
    recorder_close();
    const cJSON *turns = turns_of("frame_work", 0);
    assert_in_range(number_in(turns, "pairs"), 15, 19);
    assert_int_equal(side_total(turns, 0), number_in(turns, "runs") * 3 * ORIGINAL_TICKS);
    expect_ratio(turns, 3, 1);
    assert_in_range(number_in(turns_of("frame_time", 0), "pairs"), 15, 19);
}

TEST(submissions_take_turns_again_when_the_presents_stop) {
    VkPipeline pipeline = open_with_pipeline();
    present();
    for (int turn = 0; turn < 300; turn++)
        submit_dispatch(pipeline, 1);
    recorder_close();
    expect_ratio(turns_of_pipeline(0), 3, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MEASURING(each_side_is_timed_in_bounded_room),
        MEASURING(equal_sides_need_no_twin_and_are_timed_all_the_same),
        MEASURING(a_pipelines_first_turn_on_each_side_is_in_no_pair),
        MEASURING(dispatches_are_paired_with_those_of_their_size),
        MEASURING(each_submission_of_a_series_gets_both_sides_equally),
        MEASURING(a_hidden_period_is_noise_and_no_bias),
        MEASURING(the_total_weighs_each_pipeline_by_its_time),
        MEASURING(a_command_buffer_that_is_recorded_once_cannot_take_turns),
        MEASURING(a_secondary_takes_turns_as_long_as_it_is_recorded_anew),
        MEASURING(a_pass_that_was_recorded_on_both_sides_is_in_no_pair),
        MEASURING(generated_commands_find_the_applications_own_pipeline_bound),
        MEASURING(a_frame_is_on_one_side_in_all_its_submissions),
        MEASURING(submissions_take_turns_again_when_the_presents_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
