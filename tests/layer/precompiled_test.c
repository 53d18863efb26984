/* What the driver gets, by what a rewrite is worth and by what the driver has compiled already. */
#include "mock/app.h"

#include <spirv/unified1/spirv.h>

#define LAUNCHED(name) cmocka_unit_test_setup_teardown(name, launch_first, end_last)

enum {
    ONLY_IF_COMPILED = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
    ENDS_THE_CALL = VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT,
    DERIVES = VK_PIPELINE_CREATE_DERIVATIVE_BIT
};

static App app;
static Spirv code;
static Stage stages[4];

static int launch_first(void **state) {
    int status = app_setup(state);
    code = sample_code(0);
    app = app_open((AppConfig){0});
    return status;
}

static int end_last(void **state) {
    app_close(&app);
    return app_teardown(state);
}

static void launch_again(void) {
    app_close(&app);
    app = app_open((AppConfig){0});
    mock.misses = 0;
}

static VkComputePipelineCreateInfo with_value(uint32_t value) {
    return compute_info(&stages[value % COUNT_OF(stages)], VK_NULL_HANDLE, code, value);
}

/* Straight on the driver, as Steam does it. */
static void precompile(VkComputePipelineCreateInfo info) {
    App bare = {.device_proc_address = mock_device_proc_address};
    destroy_pipeline(&bare, create_compute(&bare, info));
}

TEST(the_layer_enables_what_it_needs_to_ask) {
    assert_true(mock.has_cache_control && mock.has_properties2);
    setenv("HONE_LEVEL", "off", true);
    launch_again();
    assert_false(mock.has_cache_control || mock.has_properties2);
}

TEST(a_precompiled_pipeline_is_not_compiled_again) {
    precompile(with_value(42));
    expect_code(&app, create_compute(&app, with_value(42)), code);
    assert_int_equal(logged("pipeline has the original of "), 1);
    assert_int_equal(logged(": already compiled\n"), 1);
    launch_again();
    expect_left_to_driver(&app, create_compute(&app, with_value(42)), 42);
    assert_int_equal(mock.compilations, 1);
    expect_baked(&app, create_compute(&app, with_value(43)), 43);
}

TEST(a_later_launch_asks_for_the_likelier_form_first) {
    for (uint32_t value = 41; value < 44; value++)
        expect_baked(&app, create_compute(&app, with_value(value)), value);
    launch_again();
    for (uint32_t value = 41; value < 44; value++)
        expect_baked(&app, create_compute(&app, with_value(value)), value);
    assert_true(mock.compilations == 3 && mock.misses == 0);

    mock_empty_cache();
    for (uint32_t value = 41; value < 44; value++)
        precompile(with_value(value));
    launch_again();
    for (uint32_t value = 41; value < 44; value++)
        expect_left_to_driver(&app, create_compute(&app, with_value(value)), value);
    assert_true(mock.compilations == 6 && mock.misses == 1);
}

TEST(a_library_is_the_original_if_the_driver_has_both) {
    VkComputePipelineCreateInfo library = with_value(42);
    library.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    expect_baked(&app, create_compute(&app, library), 42);
    precompile(library);
    launch_again();
    expect_code(&app, create_compute(&app, library), code);
}

static void expect_a_rewrite(MockPipeline *pipeline) {
    assert_false(spirv_equal(pipeline->stages->module.code, code));
    destroy_pipeline(&app, pipeline);
}

TEST(a_rewrite_that_runs_faster_is_compiled_all_the_same) {
    code = faster_code();
    precompile(with_value(42));
    expect_a_rewrite(create_compute(&app, with_value(42)));
    expect_a_rewrite(create_shader_object(&app, code, 42));
    assert_int_equal(logged("; runs faster\n"), 1);
    assert_int_equal(mock.misses, 0);
}

TEST(so_is_one_that_was_asked_for) {
    static const char *const ways[][2] = {
        {"HONE_LEVEL", "fast"}, {"HONE_PASSES", "+shifts"}, {"HONE_IGNORES_CACHES", "1"}};
    precompile(with_value(42));
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        setenv(ways[i][0], ways[i][1], true);
        launch_again();
        expect_baked(&app, create_compute(&app, with_value(42)), 42);
        unsetenv(ways[i][0]);
    }
    /* Neither of these asks for anything that this shader gets. */
    setenv("HONE_PASSES", "+lower-math,-unroll", true);
    mock_empty_cache();
    precompile(with_value(42));
    launch_again();
    expect_code(&app, create_compute(&app, with_value(42)), code);
}

TEST(what_cannot_be_asked_about_gets_the_original) {
    expect_code(&app, create_shader_object(&app, code, 42), code);

    VkPipelineCreateFlags2CreateInfoKHR flags2 = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR};
    VkBaseInStructure unknown = {VK_STRUCTURE_TYPE_MAX_ENUM, (void *)&flags2};
    VkComputePipelineCreateInfo hidden_flags = with_value(43);
    hidden_flags.pNext = &unknown;
    expect_code(&app, create_compute(&app, hidden_flags), code);

    mock.lacks_cache_control = true;
    launch_again();
    expect_code(&app, create_compute(&app, with_value(44)), code);
    assert_int_equal(logged(": may be precompiled\n"), 3);
}

TEST(the_programs_own_question_compiles_nothing) {
    VkPipelineCreateFlags2CreateInfoKHR flags2 = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, NULL, 0};
    VkComputePipelineCreateInfo info = with_value(42), question = info;
    info.pNext = &flags2;
    question.flags = ONLY_IF_COMPILED;
    assert_null(create_compute(&app, question));
    assert_int_equal(mock.compilations, 0);
    expect_baked(&app, create_compute(&app, info), 42);
    assert_int_equal(flags2.flags, 0);
    expect_baked(&app, create_compute(&app, question), 42);
    mock_empty_cache();
    precompile(info);
    expect_code(&app, create_compute(&app, question), code);
}

static VkResult create_batch(const VkComputePipelineCreateInfo *infos, uint32_t count,
                             MockPipeline **pipelines) {
    VkPipeline handles[COUNT_OF(stages)];
    VkResult result =
        CALL(&app, CreateComputePipelines, HANDLE_FROM_BITS(VkPipelineCache, (uint64_t)64), count,
             infos, NULL, handles);
    for (uint32_t i = 0; i < count; i++)
        pipelines[i] = MOCK_OBJECT(MockPipeline, handles[i]);
    return result;
}

TEST(a_batch_compiles_what_is_missing_in_one_call) {
    VkPipelineCreationFeedback feedback[4] = {0};
    VkPipelineCreationFeedbackCreateInfo requests[4];
    VkComputePipelineCreateInfo infos[4];
    for (uint32_t i = 0; i < 4; i++) {
        requests[i] = (VkPipelineCreationFeedbackCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
            .pPipelineCreationFeedback = &feedback[i]};
        infos[i] = with_value(40 + i);
        if (i == 0)
            precompile(infos[i]);
        infos[i].pNext = &requests[i];
    }
    infos[2].flags = infos[3].flags = DERIVES;
    infos[2].basePipelineIndex = 0;
    infos[3].basePipelineIndex = 1;
    MockPipeline *made[4];
    assert_int_equal(create_batch(infos, 4, made), VK_SUCCESS);

    assert_true(made[2]->base == HANDLE_OF(VkPipeline, made[0]) && made[2]->base_index == -1);
    assert_true(!made[3]->base && made[3]->base_index == 0 && made[3]->flags == DERIVES);
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(HANDLE_BITS(made[i]->cache), 64);
        assert_int_equal(made[i]->call_size, i ? 3 : 1);
        assert_int_equal(feedback[i].flags,
                         i ? VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT
                           : VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT |
                                 VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT);
        (i ? expect_baked : expect_left_to_driver)(&app, made[i], 40 + i);
    }
}

TEST(an_early_return_leaves_no_later_pipeline) {
    VkComputePipelineCreateInfo infos[] = {with_value(41), with_value(42), with_value(43)};
    precompile(infos[0]);
    precompile(infos[2]);
    MockPipeline *made[3];
    infos[1].flags = ONLY_IF_COMPILED;
    assert_int_equal(create_batch(infos, 3, made), VK_PIPELINE_COMPILE_REQUIRED);
    assert_null(made[1]);
    expect_left_to_driver(&app, made[0], 41);
    expect_left_to_driver(&app, made[2], 43);

    infos[1].flags |= ENDS_THE_CALL;
    assert_int_equal(create_batch(infos, 3, made), VK_PIPELINE_COMPILE_REQUIRED);
    assert_true(!made[1] && !made[2]);
    expect_left_to_driver(&app, made[0], 41);
}

TEST(a_deferred_operation_gets_what_the_driver_has) {
    VkShaderModule module = create_module(&app, code);
    precompile(with_value(42));
    expect_left_to_driver(&app, create_deferred(&app, module, 42), 42);
    assert_int_equal(mock.compilations, 1);
    expect_baked(&app, create_deferred(&app, module, 43), 43);
    CALL(&app, DestroyShaderModule, module, NULL);
}

static size_t count_in_pipeline(const char *statement, SpvOp opcode) {
    char *source = format("#version 450\nlayout(constant_id = 0) const uint n = 1;\n"
                          "layout(binding = 0) buffer B { uint word; float number; };\n"
                          "void main() { uint copy = word << 0u; word = copy + n; %s }",
                          statement);
    code = glsl_code("floats.comp", source);
    free(source);
    MockPipeline *pipeline = create_compute(&app, with_value(42));
    size_t count = spirv_count_opcode(pipeline->stages->module.code, opcode);
    assert_int_equal(pipeline->stages->has_value,
                     spirv_count_opcode(pipeline->stages->module.code, SpvOpSpecConstant));
    destroy_pipeline(&app, pipeline);
    return count;
}

TEST(free_floats_get_only_the_in_place_passes) {
    const char *floats = "number = number * 0.9 * 0.7;";
    assert_int_equal(count_in_pipeline("", SpvOpVariable), 1);
    assert_int_equal(count_in_pipeline(floats, SpvOpVariable), 2);
    assert_int_equal(count_in_pipeline(floats, SpvOpShiftLeftLogical), 0);
    assert_int_equal(logged("unchanged: the whole rewrite gains nothing, and could change"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAUNCHED(the_layer_enables_what_it_needs_to_ask),
        LAUNCHED(a_precompiled_pipeline_is_not_compiled_again),
        LAUNCHED(a_later_launch_asks_for_the_likelier_form_first),
        LAUNCHED(a_library_is_the_original_if_the_driver_has_both),
        LAUNCHED(a_rewrite_that_runs_faster_is_compiled_all_the_same),
        LAUNCHED(so_is_one_that_was_asked_for),
        LAUNCHED(what_cannot_be_asked_about_gets_the_original),
        LAUNCHED(the_programs_own_question_compiles_nothing),
        LAUNCHED(a_batch_compiles_what_is_missing_in_one_call),
        LAUNCHED(an_early_return_leaves_no_later_pipeline),
        LAUNCHED(a_deferred_operation_gets_what_the_driver_has),
        LAUNCHED(free_floats_get_only_the_in_place_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
