/* Which twins the driver gets, and what the application sees of them. */
#include "measuring.h"
#include "support/heap.h"

#define NO_COMPILING VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT

/* What stands in for it in one of a few turns; or NULL. */
static const MockPipeline *twin_of(VkPipeline pipeline) {
    for (int turn = 0; turn < 8; turn++) {
        VkPipeline ran = submit_dispatch(pipeline, 1);
        if (ran != pipeline)
            return MOCK_OBJECT(MockPipeline, ran);
    }
    return NULL;
}

static void expect_no_turns(VkPipeline pipeline) {
    assert_null(twin_of(pipeline));
    recorder_close();
    const cJSON *turns = turns_of_pipeline(-1);
    assert_true(number_in(turns, "fixed_ns") > 0);
    assert_int_equal(number_in(turns, "fixed_ns"), number_in(turns, "gpu_ns"));
    assert_int_equal(number_in(turns, "pairs"), 0);
}

TEST(the_application_gets_the_rewrite_and_the_twin_has_the_original) {
    VkPipeline pipeline = open_with_pipeline();
    assert_true(is_baked(MOCK_OBJECT(MockPipeline, pipeline)->stages, VALUE));
    const MockPipeline *twin = twin_of(pipeline);
    assert_true(twin && is_left_to_driver(twin->stages, VALUE));
    assert_true(twin && spirv_equal(twin->stages[0].module.code, sample_code(0)));

    const cJSON *record = record_at("pipeline", 0);
    const cJSON *stage = cJSON_GetObjectItem(record, "stages")->child;
    assert_non_null(cJSON_GetObjectItem(cJSON_GetObjectItem(record, "twin"), "driver_ns"));
    assert_string_equal(text_in(stage, "twin"), text_in(stage, "hash"));
    assert_int_equal(record_count("pipeline"), 1);
}

TEST(a_twin_goes_with_its_pipeline) {
    recorder_open((AppConfig){0});
    int objects = mock.live_objects;
    MockPipeline *pipeline =
        create_compute(&recorder.app, compute_info(&(Stage){0}, VK_NULL_HANDLE, sample_code(0), 1));
    assert_int_equal(mock.live_objects, objects + 2);
    destroy_pipeline(&recorder.app, pipeline);
    assert_int_equal(mock.live_objects, objects);
    assert_int_equal(record_count("turns"), 0);
}

TEST(the_applications_cache_feedback_and_flags_are_its_own) {
    recorder_open((AppConfig){0});
    Stage stage;
    VkComputePipelineCreateInfo info = compute_info(&stage, VK_NULL_HANDLE, sample_code(0), VALUE);
    MockPipeline *earlier = create_compute(&recorder.app, info);
    mock.cached_keys[1] = 0; /* the driver keeps the rewrite, and forgets the original */
    VkPipelineCreationFeedback feedback = {0};
    info.pNext = &(VkPipelineCreationFeedbackCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
        .pPipelineCreationFeedback = &feedback};
    info.flags = NO_COMPILING | VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    info.basePipelineHandle = own(earlier);
    info.basePipelineIndex = -1;
    VkPipeline pipeline;
    CALL(&recorder.app, CreateComputePipelines, HANDLE_OF(VkPipelineCache, 1), 1, &info, NULL,
         &pipeline);
    const MockPipeline *twin = twin_of(own(MOCK_OBJECT(MockPipeline, pipeline)));
    assert_true(twin && twin->flags == 0 && !twin->cache);
    assert_true(feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT);
}

static VkPipeline create_graphics(const void *chain, VkPipelineCreateFlags flags,
                                  const VkPipelineShaderStageCreateInfo *stage) {
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, chain,
                                         flags, .stageCount = stage != NULL, .pStages = stage};
    VkPipeline pipeline;
    CALL(&recorder.app, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return own(MOCK_OBJECT(MockPipeline, pipeline));
}

static VkPipeline fragment_library(void) {
    Stage stage;
    stage_init(&stage, VK_SHADER_STAGE_FRAGMENT_BIT, VK_NULL_HANDLE, sample_code(0), VALUE);
    VkGraphicsPipelineLibraryCreateInfoEXT part = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT};
    return create_graphics(&part, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, &stage.info);
}

static VkPipeline link_libraries(const VkPipeline *libraries, uint32_t count) {
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                           count, libraries};
    return create_graphics(&link, 0, NULL);
}

TEST(the_twin_of_a_link_has_the_twins_of_its_libraries) {
    recorder_open((AppConfig){0});
    VkPipeline libraries[] = {create_graphics(NULL, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, NULL),
                              fragment_library()};
    VkPipeline linked = link_libraries(libraries, 2);
    assert_memory_equal(MOCK_OBJECT(MockPipeline, linked)->libraries, libraries, sizeof libraries);
    const MockPipeline *twin = twin_of(linked);
    assert_true(twin && twin->libraries[0] == libraries[0]);
    assert_true(is_left_to_driver(MOCK_OBJECT(MockPipeline, twin->libraries[1])->stages, VALUE));
    assert_null(twin_of(link_libraries(libraries, 1)));
}

static void fail_the_second_call(void) {
    mock.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    mock.failing_call = mock.calls + 2;
}

TEST(a_link_takes_no_turns_if_the_driver_refused_a_librarys_twin) {
    recorder_open((AppConfig){0});
    fail_the_second_call();
    VkPipeline library = fragment_library();
    expect_no_turns(link_libraries(&library, 1));
}

TEST(a_pipeline_that_generated_commands_may_bind_takes_no_turns) {
    recorder_open((AppConfig){0});
    Stage stage;
    VkComputePipelineCreateInfo info = compute_info(&stage, VK_NULL_HANDLE, sample_code(0), VALUE);
    info.flags = VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV;
    expect_no_turns(own(create_compute(&recorder.app, info)));
}

TEST(a_ray_tracing_pipeline_takes_no_turns) {
    recorder_open((AppConfig){0});
    VkShaderModule module = create_module(&recorder.app, sample_code(0));
    VkPipeline pipeline = own(create_deferred(&recorder.app, module, VALUE));
    CALL(&recorder.app, DestroyShaderModule, module, NULL);
    expect_no_turns(pipeline);
}

/* The first is not rewritten, but the driver has linked it with one that is. */
TEST(linked_shader_objects_get_their_twins_together) {
    recorder_open((AppConfig){0});
    const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_VERTEX_BIT,
                                            VK_SHADER_STAGE_FRAGMENT_BIT};
    const Spirv codes[] = {{(uint32_t[]){0}, 1}, sample_code(0)};
    VkShaderCreateInfoEXT infos[2];
    for (size_t i = 0; i < COUNT_OF(infos); i++)
        infos[i] = (VkShaderCreateInfoEXT){VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                           .flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT,
                                           .stage = stages[i],
                                           .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                           .codeSize = codes[i].count * sizeof(uint32_t),
                                           .pCode = codes[i].words,
                                           .pName = "main"};
    VkShaderEXT shaders[2];
    CALL(&recorder.app, CreateShadersEXT, 2, infos, NULL, shaders);
    unsigned twin_turns = 0;
    for (int turn = 0; turn < 9; turn++) {
        COMMAND(CmdBindShadersEXT)(begin(recorder.commands, 0), 2, stages, shaders);
        render(recorder.commands, 0, VK_NULL_HANDLE);
        submit(end(recorder.commands));
        const MockPipeline *first = MOCK_OBJECT(MockPipeline, mock_gpu.drawn);
        assert_int_equal(first->call_size, 2);
        twin_turns += turn > 0 && first != MOCK_OBJECT(MockPipeline, shaders[0]);
    }
    assert_int_equal(twin_turns, 4);
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        CALL(&recorder.app, DestroyShaderEXT, shaders[i], NULL);
}

TEST(each_allocation_may_fail) {
    Spirv code = sample_code(0);
    size_t round = 0;
    for (bool has_failed = true; has_failed; round++) {
        heap_fail_for_round(round);
        recorder_open((AppConfig){0});
        VkPipeline pipeline =
            own(create_compute(&recorder.app, compute_info(&(Stage){0}, VK_NULL_HANDLE, code, 1)));
        for (int turn = 0; turn < 6; turn++)
            assert_non_null(submit_dispatch(pipeline, 1));
        recorder_close();
        assert_int_equal(mock.live_objects, 0);
        has_failed = heap_recover();
    }
    assert_true(round > 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MEASURING(the_application_gets_the_rewrite_and_the_twin_has_the_original),
        MEASURING(a_twin_goes_with_its_pipeline),
        MEASURING(the_applications_cache_feedback_and_flags_are_its_own),
        MEASURING(the_twin_of_a_link_has_the_twins_of_its_libraries),
        MEASURING(a_link_takes_no_turns_if_the_driver_refused_a_librarys_twin),
        MEASURING(a_pipeline_that_generated_commands_may_bind_takes_no_turns),
        MEASURING(a_ray_tracing_pipeline_takes_no_turns),
        MEASURING(linked_shader_objects_get_their_twins_together),
        MEASURING(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
