/* What a profile says of processes and pipelines, and that it outlasts its program. */
#include "../mock/recorder.h"
#include "../records.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static VkPipeline specialized_pipeline(uint32_t value) {
    Stage stage;
    VkShaderModule module = create_module(&recorder.app, sample_code(0));
    VkPipeline pipeline =
        own(create_compute(&recorder.app, compute_info(&stage, module, (Spirv){0}, value)));
    CALL(&recorder.app, DestroyShaderModule, module, NULL);
    return pipeline;
}

static const cJSON *first_stage(const cJSON *pipeline) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(pipeline, "stages"), 0);
}

TEST(nothing_is_hooked_without_a_setting) {
    static const char *const names[] = {"vkCmdDispatch",
                                        "vkCmdBindPipeline",
                                        "vkCmdPushConstants",
                                        "vkCmdDraw",
                                        "vkCmdBeginRenderingKHR",
                                        "vkCmdExecuteCommands",
                                        "vkBeginCommandBuffer",
                                        "vkQueueSubmit",
                                        "vkAllocateCommandBuffers",
                                        "vkCreatePipelineLayout"};
    unsetenv("HONE_PROFILE");
    recorder_open((AppConfig){0});
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(recorder.app.device_proc_address(recorder.app.device, names[i]) ==
                    mock_device_proc_address(NULL, names[i]));
}

TEST(a_pipeline_is_described) {
    recorder_open((AppConfig){0});
    specialized_pipeline(42);
    assert_int_equal(number_in(record_at("process", 0), "format"), 1);
    assert_string_equal(text_in(record_at("process", 0), "level"), "safe");
    assert_string_equal(text_in(record_at("device", 0), "name"), "mock");
    assert_true(number_in(record_at("module", 0), "hone_ns") > 0);
    uint64_t start_ns = number_in(record_at("process", 0), "at_ns");

    const cJSON *pipeline = record_at("pipeline", 0), *stage = first_stage(pipeline);
    assert_string_equal(text_in(pipeline, "kind"), "compute");
    assert_true(number_in(pipeline, "hone_ns") > 0 && number_in(pipeline, "driver_ns") > 0);
    assert_string_equal(text_in(stage, "stage"), "compute");
    assert_string_equal(text_in(stage, "entry"), "main");
    assert_true(number_in(pipeline, "at_ns") > start_ns && start_ns > 0);
    assert_true(logged(text_in(stage, "hash")) > 0 && strlen(text_in(stage, "hash")) == 16);
    assert_true(logged(text_in(stage, "variant")) > 0 && strlen(text_in(stage, "variant")) == 25);
    assert_in_range(number_in(stage, "instructions_after"), 1,
                    number_in(stage, "instructions_before") - 1);
    assert_true(cJSON_GetArraySize(cJSON_GetObjectItem(stage, "passes")) > 0);
}

TEST(keys_follow_the_values_and_not_the_settings) {
    recorder_open((AppConfig){0});
    specialized_pipeline(42);
    specialized_pipeline(43);
    recorder_close();
    setenv("HONE_LEVEL", "off", true);
    recorder_open((AppConfig){0});
    specialized_pipeline(42);

    const cJSON *optimized = record_at("pipeline", 0), *other = optimized->next, *off = other->next;
    assert_string_equal(text_in(optimized, "key"), text_in(off, "key"));
    assert_string_not_equal(text_in(optimized, "key"), text_in(other, "key"));
    assert_int_not_equal(number_in(optimized, "id"), number_in(off, "id"));
    assert_int_equal(number_in(first_stage(off), "instructions_after"),
                     number_in(first_stage(optimized), "instructions_before"));
}

TEST(a_linked_pipeline_has_its_libraries_stages) {
    recorder_open((AppConfig){0});
    Stage stage;
    stage_init(&stage, VK_SHADER_STAGE_VERTEX_BIT, VK_NULL_HANDLE, sample_code(0), 1);
    VkGraphicsPipelineLibraryCreateInfoEXT part = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &part,
                                         .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                         .stageCount = 1,
                                         .pStages = &stage.info};
    VkPipeline library, linked;
    CALL(&recorder.app, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &library);
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                           1, &library};
    info = (VkGraphicsPipelineCreateInfo){.sType = info.sType, .pNext = &link};
    CALL(&recorder.app, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &linked);
    own(MOCK_OBJECT(MockPipeline, library));
    own(MOCK_OBJECT(MockPipeline, linked));

    assert_string_equal(text_in(record_at("pipeline", 0), "kind"), "library");
    assert_string_equal(text_in(record_at("pipeline", 1), "kind"), "graphics");
    assert_string_equal(text_in(first_stage(record_at("pipeline", 1)), "stage"), "vertex");
}

TEST(names_stay_text) {
    recorder_open((AppConfig){0});
    VkDebugUtilsObjectNameInfoEXT info = {
        .objectType = VK_OBJECT_TYPE_PIPELINE,
        .objectHandle = HANDLE_BITS(specialized_pipeline(1)),
        .pObjectName = "\"}\n\\ %s é\U0001F600 \xff \xc0\xaf \xed\xa0\x80 \xe2\x82"};
    CALL(&recorder.app, SetDebugUtilsObjectNameEXT, &info);
    CALL(&recorder.app, SetDebugUtilsObjectNameEXT, &info);
    assert_int_equal(record_count("name"), 1);
    assert_string_equal(
        text_in(record_at("name", 0), "name"),
        "\"}\n\\ %s é\U0001F600 \uFFFD \uFFFD\uFFFD \uFFFD\uFFFD\uFFFD \uFFFD\uFFFD");
}

static void dispatch_often(unsigned count) {
    recorder_open((AppConfig){0});
    bind_compute(begin(recorder.commands, 0), specialized_pipeline(1));
    dispatch(recorder.commands, 1);
    end(recorder.commands);
    for (unsigned i = 0; i < count; i++)
        submit(recorder.commands);
}

static void leave_the_device_alive(void) {
    dispatch_often(1000);
    mock_gpu.is_paused = true;
    submit(recorder.commands);
    mock_gpu_resume();
}

TEST(exit_writes_what_is_left) {
    run_in_child(leave_the_device_alive);
    assert_int_equal(gpu_total("dispatch", "count"), 1001);
    assert_int_equal(record_count("gpu"), 1);
}

TEST(killed_processes_share_a_file) {
    enum {
        PROCESSES = 4,
        DISPATCHES = 50
    };
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() == 0) {
            dispatch_often(DISPATCHES);
            raise(SIGKILL);
        }
    }
    for (int i = 0, status; i < PROCESSES; i++)
        assert_true(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_int_equal(gpu_total("dispatch", "count"), PROCESSES * DISPATCHES);
    assert_int_equal(record_count("gpu"), PROCESSES);
    assert_int_equal(record_count("process"), PROCESSES);
    for (const cJSON *first = record_at("process", 0); first; first = first->next)
        for (const cJSON *second = first->next; second; second = second->next)
            assert_string_not_equal(text_in(first, "process"), text_in(second, "process"));
}

TEST(a_full_disk_costs_one_warning) {
    setenv("HONE_PROFILE", "/dev/full", true);
    dispatch_often(10);
    assert_int_equal(mock_gpu.dispatch_count, 10);
    assert_int_equal(logged("cannot write profile /dev/full"), 1);
}

TEST(a_file_that_was_replaced_gets_only_what_is_new) {
    dispatch_often(10);
    char other[8192];
    snprintf(other, sizeof other, "{\"type\":\"other\",\"process\":\"%08000d\"}\n", 0);
    write_text(getenv("HONE_PROFILE"), other);
    for (int i = 0; i < 3; i++)
        submit(recorder.commands);
    assert_int_equal(count_in_file(getenv("HONE_PROFILE"), other), 1);
    assert_int_equal(gpu_total("dispatch", "count"), 3);
    assert_int_equal(record_count("gpu"), 1);
}

TEST(a_pipe_gets_each_result_once) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char path[32], text[8192] = "";
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    setenv("HONE_PROFILE", path, true);
    dispatch_often(5);
    recorder_close();
    assert_true(read(ends[0], text, sizeof text - 1) > 0);
    close(ends[0]);
    close(ends[1]);
    profile_everything();
    write_text(getenv("HONE_PROFILE"), text);
    assert_int_equal(gpu_total("dispatch", "count"), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORDING(nothing_is_hooked_without_a_setting),
        RECORDING(a_pipeline_is_described),
        RECORDING(keys_follow_the_values_and_not_the_settings),
        RECORDING(a_linked_pipeline_has_its_libraries_stages),
        RECORDING(names_stay_text),
        RECORDING(exit_writes_what_is_left),
        RECORDING(killed_processes_share_a_file),
        RECORDING(a_full_disk_costs_one_warning),
        RECORDING(a_file_that_was_replaced_gets_only_what_is_new),
        RECORDING(a_pipe_gets_each_result_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
