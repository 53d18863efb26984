/* GPU time, on a mock GPU whose clock is exact. */
#include "../mock/recorder.h"
#include "../records.h"
#include "support/heap.h"

#include <fenv.h>

static const VkCommandBufferUsageFlags simultaneous = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;

/* The mock runs any pipeline at any bind point. */
static VkPipeline new_pipeline(void) {
    Stage stage;
    return own(
        create_compute(&recorder.app, compute_info(&stage, VK_NULL_HANDLE, sample_code(0), 1)));
}

static VkPipeline open_with_pipeline(void) {
    recorder_open((AppConfig){0});
    return new_pipeline();
}

static VkCommandBuffer with_dispatches(VkCommandBuffer commands, VkCommandBufferUsageFlags usage,
                                       unsigned count) {
    bind_compute(begin(commands, usage), mock_gpu.own_pipelines[0]);
    for (unsigned i = 0; i < count; i++)
        dispatch(commands, 1);
    return commands;
}

static VkCommandBuffer new_secondary(void) {
    return new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
}

static void execute(VkCommandBuffer commands, VkCommandBuffer secondary) {
    COMMAND(CmdExecuteCommands)(commands, 1, &secondary);
}

static void expect_work(const char *unit, uint64_t count, uint64_t gpu_ns) {
    recorder_close();
    assert_int_equal(gpu_total(unit, "count"), count);
    assert_int_equal(gpu_total(unit, "gpu_ns"), gpu_ns);
}

static int pipelines_in(const cJSON *record) {
    return cJSON_GetArraySize(cJSON_GetObjectItem(record, "pipelines"));
}

TEST(each_pipeline_gets_its_own_time) {
    setenv("HONE_LEVEL", "off", true);
    open_with_pipeline();
    VkCommandBuffer commands = with_dispatches(recorder.commands, 0, 40);
    VkShaderEXT shader =
        (VkShaderEXT)(uintptr_t)create_shader_object(&recorder.app, sample_code(1), 1);
    COMMAND(CmdBindShadersEXT)
    (commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &shader);
    dispatch(commands, 7);
    submit(end(commands));
    CALL(&recorder.app, DestroyShaderEXT, shader, NULL);

    assert_string_equal(text_in(record_at("pipeline", 1), "kind"), "shader_object");
    uint64_t shader_id = number_in(record_at("pipeline", 1), "id");
    for (const cJSON *gpu = record_at("gpu", 0); gpu; gpu = gpu->next) {
        bool is_shader =
            (uint64_t)cJSON_GetObjectItem(gpu, "pipelines")->child->valueint == shader_id;
        assert_int_equal(number_in(gpu, "gpu_ns"), is_shader ? 7000 : 40000);
    }
    expect_work("dispatch", 41, 47000);
}

TEST(the_period_is_applied_without_a_float_operation) {
    mock_gpu.period = 52.083332F;
    open_with_pipeline();
    end(with_dispatches(recorder.commands, 0, 1));
    feclearexcept(FE_ALL_EXCEPT);
    submit(recorder.commands);
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
    expect_work("dispatch", 1, 52083);
}

TEST(the_clock_may_wrap_around) {
    for (uint32_t bits = 36, runs = 1; bits <= 64; bits += 28, runs++) {
        mock_gpu.valid_bits = bits;
        mock_gpu.clock = UINT64_MAX - 1500;
        open_with_pipeline();
        submit(end(with_dispatches(recorder.commands, 0, 3)));
        expect_work("dispatch", 3 * runs, 3000 * runs);
    }
}

TEST(a_clock_that_goes_back_gives_no_time) {
    mock_gpu.work_ticks = (uint64_t)-5;
    open_with_pipeline();
    submit(end(with_dispatches(recorder.commands, 0, 1)));
    expect_work("dispatch", 0, 0);
}

TEST(a_reused_buffer_counts_each_submission_once) {
    open_with_pipeline();
    end(with_dispatches(recorder.commands, 0, 2));
    for (mock_gpu.work_ticks = 1; mock_gpu.work_ticks <= 100; mock_gpu.work_ticks *= 10) {
        mock_gpu.is_paused = true;
        submit(recorder.commands);
        mock_gpu_resume();
    }
    end(with_dispatches(recorder.commands, 0, 5)); /* and this is never submitted */
    expect_work("dispatch", 6, 222);
}

TEST(secondaries_count_where_they_are_executed) {
    open_with_pipeline();
    VkCommandBuffer inner = end(with_dispatches(new_secondary(), 0, 1));
    VkCommandBuffer outer = with_dispatches(new_secondary(), 0, 2);
    execute(outer, inner);
    execute(with_dispatches(recorder.commands, 0, 4), end(outer));
    submit(end(recorder.commands));
    submit(recorder.commands);
    CALL(&recorder.app, FreeCommandBuffers, recorder.pool, 1, &inner);
    expect_work("dispatch", 14, 14000);
    assert_int_equal(gpu_total("dispatch", "estimated"), 0);
}

TEST(overlapping_executions_are_marked_as_estimates) {
    open_with_pipeline();
    end(with_dispatches(recorder.commands, simultaneous, 1));
    mock_gpu.is_paused = true;
    for (int i = 0; i < 3; i++)
        submit(recorder.commands);
    wait_idle();
    submit(recorder.commands);
    expect_work("dispatch", 4, 4000);
    assert_int_equal(gpu_total("dispatch", "estimated"), 2);
}

TEST(queues_may_finish_in_any_order) {
    recorder_open((AppConfig){.queue_count = 2});
    new_pipeline();
    VkCommandBuffer other = new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    submit(end(with_dispatches(other, 0, 1)));
    mock_gpu.is_paused = true;
    submit(end(with_dispatches(recorder.commands, 0, 2)));
    submit(other);
    mock_gpu_run_newest();
    CALL(&recorder.app, FreeCommandBuffers, recorder.pool, 1, &other);
    wait_idle();
    submit(end(with_dispatches(recorder.commands, simultaneous, 8)));
    expect_work("dispatch", 4, 4000);
    assert_int_equal(logged("not timed: command buffers for simultaneous use"), 1);
}

TEST(some_pools_allow_no_timestamps) {
    open_with_pipeline();
    VkCommandPool pools[] = {new_pool(FAMILY_UNTIMED, 0),
                             new_pool(FAMILY_TIMED, VK_COMMAND_POOL_CREATE_PROTECTED_BIT)};
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        submit(end(with_dispatches(new_buffer(pools[i], VK_COMMAND_BUFFER_LEVEL_PRIMARY), 0, 1)));
        CALL(&recorder.app, DestroyCommandPool, pools[i], NULL);
    }
    assert_int_equal(mock_gpu.dispatch_count, 2);
    expect_work("dispatch", 0, 0);
}

TEST(a_render_pass_belongs_to_the_pipelines_that_drew) {
    VkPipeline early = open_with_pipeline(), unused = new_pipeline(), secondary = new_pipeline();
    VkCommandBuffer part = begin(new_secondary(), VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
    draw_with(part, secondary);
    VkCommandBuffer commands = begin(recorder.commands, 0);
    render(commands, 0, early);
    COMMAND(CmdBeginRenderingKHR)(commands, &(VkRenderingInfo){0});
    draw_with(commands, VK_NULL_HANDLE);
    COMMAND(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, unused);
    execute(commands, end(part));
    COMMAND(CmdEndRenderingKHR)(commands);
    submit(end(commands));
    for (const cJSON *gpu = record_at("gpu", 0); gpu; gpu = gpu->next)
        assert_int_equal(number_in(gpu, "gpu_ns"), 1000 * pipelines_in(gpu));
    expect_work("render_pass", 2, 3000);
}

TEST(a_suspended_pass_is_one_span) {
    VkPipeline first = open_with_pipeline();
    render(begin(recorder.commands, 0), VK_RENDERING_SUSPENDING_BIT, first);
    render(recorder.commands, VK_RENDERING_RESUMING_BIT, new_pipeline());
    submit(end(recorder.commands));
    assert_int_equal(pipelines_in(record_at("gpu", 0)), 2);
    expect_work("render_pass", 1, 2000);
}

TEST(a_pass_suspended_across_buffers_costs_only_its_own_time) {
    VkPipeline pipeline = open_with_pipeline();
    VkCommandBuffer suspending = with_dispatches(new_secondary(), 0, 1);
    render(suspending, VK_RENDERING_SUSPENDING_BIT, pipeline);
    execute(with_dispatches(recorder.commands, 0, 2), end(suspending));
    VkCommandBuffer resuming = begin(new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY), 0);
    render(resuming, VK_RENDERING_RESUMING_BIT, pipeline);
    render(resuming, 0, pipeline);
    mock_gpu.is_paused = true;
    submit(end(recorder.commands));
    submit(end(resuming));
    wait_idle();
    expect_work("dispatch", 3, 3000);
    expect_work("render_pass", 1, 1000);
}

TEST(rays_are_timed) {
    VkPipeline pipeline = open_with_pipeline();
    COMMAND(CmdBindPipeline)
    (begin(recorder.commands, 0), VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    COMMAND(CmdTraceRaysIndirect2KHR)(recorder.commands, 0);
    submit(end(recorder.commands));
    expect_work("trace", 1, 1000);
}

TEST(recording_again_takes_no_more_memory) {
    open_with_pipeline();
    submit(end(with_dispatches(recorder.commands, 0, 100)));
    int objects = mock.live_objects;
    for (int i = 0; i < 200; i++)
        submit(end(with_dispatches(recorder.commands, 0, 100)));
    assert_int_equal(mock.live_objects, objects);
    expect_work("dispatch", 20100, 20100000);
}

static void run_and_close(void) {
    submit(end(with_dispatches(recorder.commands, 0, 20)));
    recorder_close();
    assert_int_equal(mock_gpu.dispatch_count, 20);
    assert_int_equal(mock.live_objects, 0);
    mock_gpu.dispatch_count = 0;
}

TEST(each_allocation_may_fail) {
    Spirv code = sample_code(0);
    size_t round = 0;
    for (bool has_failed = true; has_failed; round++) {
        Stage stage;
        heap_fail_for_round(round);
        recorder_open((AppConfig){0});
        own(create_compute(&recorder.app, compute_info(&stage, VK_NULL_HANDLE, code, 1)));
        run_and_close();
        has_failed = heap_recover();
    }
    assert_true(round > 40 && gpu_total("dispatch", "count") > 0);
}

TEST(each_call_for_queries_may_fail) {
    mock.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (unsigned call = 1; call <= 5; call++) {
        open_with_pipeline();
        mock.failing_call = mock.calls + call;
        run_and_close();
    }
    assert_int_equal(record_count("gpu"), 0);
}

TEST(commands_that_take_addresses_are_timed) {
    VkPipeline pipeline = open_with_pipeline();
    VkCommandBuffer commands = with_dispatches(recorder.commands, 0, 0);
    COMMAND(CmdDispatchIndirect2KHR)
    (commands, &(VkDispatchIndirect2InfoKHR){.addressRange.address = 3});
    COMMAND(CmdBeginRenderingKHR)(commands, &(VkRenderingInfo){0});
    COMMAND(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    COMMAND(CmdDrawIndirect2KHR)(commands, NULL);
    COMMAND(CmdEndRenderingKHR)(commands);
    submit(end(commands));
    expect_work("dispatch", 1, 3000);
    expect_work("render_pass", 1, 1000);
}

TEST(nothing_is_timed_once_an_unknown_command_may_bind) {
    open_with_pipeline();
    assert_non_null(recorder.app.device_proc_address(recorder.app.device, "vkCmdBindPipeline9"));
    submit(end(with_dispatches(recorder.commands, 0, 1)));
    expect_work("dispatch", 0, 0);
    assert_int_equal(logged("nothing is timed: the layer cannot follow vkCmdBindPipeline9"), 1);
}

TEST(ever_new_sets_of_pipelines_take_bounded_room) {
    enum {
        PIPELINES = 13,
        SETS = (1 << PIPELINES) - 1
    };
    recorder_open((AppConfig){0});
    Spirv code = sample_code(0);
    MockPipeline *pipelines[PIPELINES];
    for (size_t i = 0; i < PIPELINES; i++)
        pipelines[i] =
            create_compute(&recorder.app, compute_info(&(Stage){0}, VK_NULL_HANDLE, code, 1));
    for (unsigned set = 1; set <= SETS; set++) {
        COMMAND(CmdBeginRenderingKHR)(begin(recorder.commands, 0), &(VkRenderingInfo){0});
        for (size_t i = 0; i < PIPELINES; i++)
            if (set >> i & 1)
                draw_with(recorder.commands, HANDLE_OF(VkPipeline, pipelines[i]));
        COMMAND(CmdEndRenderingKHR)(recorder.commands);
        submit(end(recorder.commands));
    }
    for (size_t i = 0; i < PIPELINES; i++)
        destroy_pipeline(&recorder.app, pipelines[i]);
    expect_work("render_pass", SETS, 1000 * PIPELINES << (PIPELINES - 1));
    assert_in_range(record_count("gpu"), 1000, SETS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORDING(each_pipeline_gets_its_own_time),
        RECORDING(the_period_is_applied_without_a_float_operation),
        RECORDING(the_clock_may_wrap_around),
        RECORDING(a_clock_that_goes_back_gives_no_time),
        RECORDING(a_reused_buffer_counts_each_submission_once),
        RECORDING(secondaries_count_where_they_are_executed),
        RECORDING(overlapping_executions_are_marked_as_estimates),
        RECORDING(queues_may_finish_in_any_order),
        RECORDING(some_pools_allow_no_timestamps),
        RECORDING(a_render_pass_belongs_to_the_pipelines_that_drew),
        RECORDING(a_suspended_pass_is_one_span),
        RECORDING(a_pass_suspended_across_buffers_costs_only_its_own_time),
        RECORDING(rays_are_timed),
        RECORDING(recording_again_takes_no_more_memory),
        RECORDING(each_allocation_may_fail),
        RECORDING(each_call_for_queries_may_fail),
        RECORDING(commands_that_take_addresses_are_timed),
        RECORDING(nothing_is_timed_once_an_unknown_command_may_bind),
        RECORDING(ever_new_sets_of_pipelines_take_bounded_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
