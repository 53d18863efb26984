/* Specialization on every route to the mock driver, and the behaviour of the API around it. The
 * rewrites are asked for; precompiled_test.c has what happens when they are not. */
#include "mock/app.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>

#define PIPELINE_TEST(name) cmocka_unit_test_setup_teardown(name, open_app, close_app)

/* Reading through it crashes. */
#define FORBIDDEN ((void *)16)

static App app;
static Spirv code;
static VkShaderModule module;
static Stage stages[4];

static void start(void) {
    app = app_open((AppConfig){0});
    module = create_module(&app, code);
}

/* Writes the summary. */
static void stop(void) {
    if (app.device)
        CALL(&app, DestroyShaderModule, module, NULL);
    app_close(&app);
    app = (App){0};
}

static int open_app(void **state) {
    int status = app_setup(state);
    setenv("HONE_DUMP_DIR", "dumps", true);
    ask_for_rewrites();
    code = sample_code(0);
    start();
    return status;
}

static int close_app(void **state) {
    stop();
    return app_teardown(state);
}

static VkComputePipelineCreateInfo with_module(uint32_t value) {
    return compute_info(&stages[value % COUNT_OF(stages)], module, code, value);
}

static VkComputePipelineCreateInfo with_chained_code(uint32_t value) {
    return compute_info(&stages[value % COUNT_OF(stages)], VK_NULL_HANDLE, code, value);
}

static VkGraphicsPipelineCreateInfo graphics_info(VkShaderStageFlagBits first) {
    static VkPipelineShaderStageCreateInfo infos[2];
    infos[0] = stage_init(&stages[0], first, module, code, 41);
    infos[1] = stage_init(&stages[1], VK_SHADER_STAGE_FRAGMENT_BIT, VK_NULL_HANDLE, code, 42);
    return (VkGraphicsPipelineCreateInfo){.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = 2,
                                          .pStages = infos};
}

static MockPipeline *create_graphics(VkGraphicsPipelineCreateInfo info) {
    VkPipeline pipeline;
    assert_int_equal(CALL(&app, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
                     VK_SUCCESS);
    return MOCK_OBJECT(MockPipeline, pipeline);
}

TEST(compute_is_baked_on_each_route) {
    expect_baked(&app, create_compute(&app, with_module(41)), 41);
    expect_baked(&app, create_compute(&app, with_chained_code(42)), 42);
    expect_baked(&app, create_shader_object(&app, code, 43), 43);
    assert_ptr_equal(stages[42 % COUNT_OF(stages)].chained_code.pCode, code.words);
    assert_int_equal(logged("hone: shader "), 1);
    assert_int_equal(logged("hone: variant "), 3);
    assert_int_equal(logged(", entry main, spec 0=0x2a;"), 1);

    Paths dumps = find_files((char *[]){"dumps", NULL}, "*-????????.out.spv");
    assert_int_equal(dumps.count, 3);
    paths_free(&dumps);
}

TEST(graphics_stages_are_baked) {
    VkGraphicsPipelineLibraryCreateInfoEXT library = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                 VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT};
    for (unsigned i = 0; i < 4; i++) {
        VkGraphicsPipelineCreateInfo info =
            graphics_info(i & 1 ? VK_SHADER_STAGE_MESH_BIT_EXT : VK_SHADER_STAGE_VERTEX_BIT);
        info.pNext = i & 2 ? &library : NULL;
        info.flags = i & 2 ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0;
        MockPipeline *pipeline = create_graphics(info);
        assert_true(is_baked(&pipeline->stages[1], 42));
        expect_baked(&app, pipeline, 41);
    }
}

TEST(ignored_stages_are_not_read) {
    VkGraphicsPipelineLibraryCreateInfoEXT input = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT};
    VkPipelineLibraryCreateInfoKHR link = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, .libraryCount = 4};
    VkPipelineBinaryInfoKHR binaries = {.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR,
                                        .binaryCount = 1};
    const void *chains[] = {&input, &link, &binaries};
    for (size_t i = 0; i < COUNT_OF(chains); i++)
        destroy_pipeline(&app, create_graphics((VkGraphicsPipelineCreateInfo){
                                   .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                   .pNext = chains[i],
                                   .stageCount = 99,
                                   .pStages = FORBIDDEN}));
    stop();
    assert_int_equal(logged("3 pipelines (1 forwarded; binary: 1)"), 1);
}

TEST(ray_tracing_is_baked) {
    stage_init(stages, VK_SHADER_STAGE_RAYGEN_BIT_KHR, module, code, 42);
    VkRayTracingPipelineCreateInfoKHR khr = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1,
        .pStages = &stages->info};
    VkRayTracingPipelineCreateInfoNV nv = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV,
        .stageCount = 1,
        .pStages = &stages->info};
    VkPipeline pipeline;
    CALL(&app, CreateRayTracingPipelinesKHR, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &khr, NULL,
         &pipeline);
    expect_baked(&app, MOCK_OBJECT(MockPipeline, pipeline), 42);
    CALL(&app, CreateRayTracingPipelinesNV, VK_NULL_HANDLE, 1, &nv, NULL, &pipeline);
    expect_baked(&app, MOCK_OBJECT(MockPipeline, pipeline), 42);

    int live_objects = mock.live_objects;
    expect_baked(&app, create_deferred(&app, module, 43), 43);
    assert_int_equal(mock.live_objects, live_objects);
    stop();
    assert_int_equal(logged("3 pipelines (0 forwarded)"), 1);
}

TEST(equal_choices_share_a_variant) {
    VkComputePipelineCreateInfo defaults = with_module(DEFAULT_VALUE);
    expect_baked(&app, create_compute(&app, defaults), DEFAULT_VALUE);
    defaults.stage.pSpecializationInfo = NULL;
    expect_baked(&app, create_compute(&app, defaults), DEFAULT_VALUE);

    expect_baked(&app, create_compute(&app, with_module(42)), 42);
    VkComputePipelineCreateInfo respelled = with_chained_code(0);
    const unsigned char data[] = {9, 42, 0, 0, 0};
    const VkSpecializationMapEntry entries[] = {{77, 0, 1}, {0, 1, 4}};
    respelled.stage.pSpecializationInfo = &(VkSpecializationInfo){2, entries, sizeof data, data};
    expect_baked(&app, create_compute(&app, respelled), 42);
    stop();
    assert_int_equal(logged("2 variants (2 reused)"), 1);
}

TEST(wrong_entries_are_left_to_the_driver) {
    const VkSpecializationMapEntry entries[][2] = {
        {{0, 0, 2}, {1, 0, 4}},
        {{0, 2, 4}, {1, 0, 4}},
        {{0, UINT32_MAX, 4}, {1, 0, 4}},
        {{0, 0, 4}, {0, 0, 4}},
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        VkComputePipelineCreateInfo info = with_module(40);
        stages->specialization.mapEntryCount = 2;
        stages->specialization.pMapEntries = entries[i];
        expect_left_to_driver(&app, create_compute(&app, info), 40);
    }
    VkComputePipelineCreateInfo info = with_module(40);
    info.stage.pName = "missing";
    expect_left_to_driver(&app, create_compute(&app, info), 40);
}

TEST(specialize_can_be_turned_off) {
    stop();
    setenv("HONE_SPECIALIZE", "false", true);
    start();
    MockPipeline *pipeline = create_compute(&app, with_chained_code(42));
    assert_int_equal(spirv_count_opcode(pipeline->stages->module.code, SpvOpShiftLeftLogical), 0);
    expect_left_to_driver(&app, pipeline, 42);
}

TEST(swiftshader_gets_variants_only_at_level_fast) {
    stop();
    mock.vendor_id = 0x1AE0;
    mock.device_id = 0xC0DE;
    start();
    expect_left_to_driver(&app, create_compute(&app, with_module(42)), 42);
    assert_int_equal(logged("not specializing: SwiftShader"), 1);
    stop();
    setenv("HONE_LEVEL", "fast", true);
    start();
    expect_baked(&app, create_compute(&app, with_module(42)), 42);
}

TEST(disable_optimization_gets_the_original) {
    VkPipelineCreateFlags2CreateInfoKHR flags2 = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR,
        .flags = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT};
    VkComputePipelineCreateInfo info = with_module(41), chained = with_chained_code(42);
    info.flags = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT;
    chained.pNext = &flags2;
    expect_code(&app, create_compute(&app, info), code);
    expect_left_to_driver(&app, create_compute(&app, info), 41);
    expect_code(&app, create_compute(&app, chained), code);

    flags2.flags = 0;
    info.pNext = &flags2;
    expect_baked(&app, create_compute(&app, info), 41);
}

TEST(a_batch_fails_in_part) {
    VkPipelineCreationFeedback feedback = {0};
    VkPipelineCreationFeedbackCreateInfo feedback_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
        .pPipelineCreationFeedback = &feedback};
    VkComputePipelineCreateInfo infos[] = {with_module(41), with_module(42), with_module(43)};
    infos[0].pNext = &feedback_info;
    infos[1].flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    infos[2].basePipelineIndex = 1;
    VkPipelineCache cache = HANDLE_FROM_BITS(VkPipelineCache, (uint64_t)64);
    VkPipeline pipelines[3];

    assert_int_equal(CALL(&app, CreateComputePipelines, cache, 3, infos, NULL, pipelines),
                     VK_PIPELINE_COMPILE_REQUIRED);
    MockPipeline *last = MOCK_OBJECT(MockPipeline, pipelines[2]);
    assert_true(feedback.flags && !pipelines[1] && last->base_index == 1 && last->cache == cache);
    expect_baked(&app, MOCK_OBJECT(MockPipeline, pipelines[0]), 41);
    expect_baked(&app, last, 43);

    infos[1].flags |= VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
    assert_int_equal(CALL(&app, CreateComputePipelines, cache, 3, infos, NULL, pipelines),
                     VK_PIPELINE_COMPILE_REQUIRED);
    assert_true(!pipelines[1] && !pipelines[2]);
    expect_baked(&app, MOCK_OBJECT(MockPipeline, pipelines[0]), 41);
}

TEST(the_drivers_cache_hits_in_a_second_run) {
    expect_baked(&app, create_compute(&app, with_module(42)), 42);
    stop();
    start();
    VkComputePipelineCreateInfo info = with_chained_code(42);
    info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    expect_baked(&app, create_compute(&app, info), 42);
}

TEST(a_variant_has_its_modules_name) {
    VkDebugUtilsObjectNameInfoEXT name = {.objectType = VK_OBJECT_TYPE_SHADER_MODULE,
                                          .objectHandle = HANDLE_BITS(module),
                                          .pObjectName = "blur"};
    CALL(&app, SetDebugUtilsObjectNameEXT, &name);
    MockPipeline *pipeline = create_compute(&app, with_module(42));
    assert_string_equal(pipeline->stages->module.name, "blur");
    expect_baked(&app, pipeline, 42);
}

TEST(a_handle_need_not_be_unique) {
    CALL(&app, DestroyShaderModule, module, NULL);
    mock.shares_module_handles = true;
    module = create_module(&app, code);
    CALL(&app, DestroyShaderModule, create_module(&app, code), NULL);
    mock.shares_module_handles = false;
    expect_baked(&app, create_compute(&app, with_module(42)), 42);

    /* Now the layer cannot know which code the handle stands for. */
    mock.shares_module_handles = true;
    CALL(&app, DestroyShaderModule, create_module(&app, sample_code(1)), NULL);
    mock.shares_module_handles = false;
    expect_left_to_driver(&app, create_compute(&app, with_module(42)), 42);
}

TEST(known_structs_before_chained_code_are_copied) {
    VkComputePipelineCreateInfo info = with_chained_code(42);
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .pNext = (void *)info.stage.pNext};
    info.stage.pNext = &subgroup;
    expect_baked(&app, create_compute(&app, info), 42);
}

TEST(forwarded_routes_are_counted) {
    VkComputePipelineCreateInfo info = with_chained_code(42);
    VkBaseInStructure unknown = {VK_STRUCTURE_TYPE_MAX_ENUM, info.stage.pNext};
    info.stage.pNext = &unknown;
    expect_code(&app, create_compute(&app, info), code);

    VkGraphicsPipelineShaderGroupsCreateInfoNV groups = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV, .groupCount = 1};
    VkGraphicsPipelineCreateInfo grouped = graphics_info(VK_SHADER_STAGE_VERTEX_BIT);
    grouped.pNext = &groups;
    expect_left_to_driver(&app, create_graphics(grouped), 41);

    VkShaderCreateInfoEXT binary = {.codeSize = 4 * code.count, .pCode = code.words};
    VkShaderEXT shader;
    CALL(&app, CreateShadersEXT, 1, &binary, NULL, &shader);
    expect_code(&app, MOCK_OBJECT(MockPipeline, shader), code);

    CALL(&app, CreateExecutionGraphPipelinesAMDX, VK_NULL_HANDLE, 2, FORBIDDEN, NULL, NULL);
    CALL(&app, CreateDataGraphPipelinesARM, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, FORBIDDEN, NULL,
         NULL);
    assert_int_equal(mock.graphs, 3);
    stop();
    assert_int_equal(logged("6 pipelines (6 forwarded; binary: 1; unknown struct: 1; shader "
                            "groups: 1; execution graph: 2; data graph: 1)"),
                     1);
}

TEST(a_refused_rewrite_gives_way_to_the_original) {
    mock.only_pipeline_code = &code;
    expect_code(&app, create_compute(&app, with_module(42)), code);
    expect_left_to_driver(&app, create_compute(&app, with_chained_code(42)), 42);
    expect_code(&app, create_shader_object(&app, code, 42), code);
    assert_int_equal(logged("warning: the driver refused a pipeline"), 1);

    mock.only_module_code = &code;
    expect_code(&app, create_compute(&app, with_module(42)), code);
    stop();
    assert_int_equal(logged("refused by the driver: 4"), 1);
}

static void expect_values_on_each_route(bool reach_the_driver) {
    MockPipeline *pipelines[] = {
        create_compute(&app, with_module(41)), create_compute(&app, with_chained_code(41)),
        create_shader_object(&app, code, 41), create_deferred(&app, module, 41),
        create_graphics(graphics_info(VK_SHADER_STAGE_VERTEX_BIT))};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        assert_int_equal(pipelines[i]->stages->has_value, reach_the_driver);
        assert_int_equal(pipelines[i]->stages->value, reach_the_driver ? 41 : 0);
        expect_baked(&app, pipelines[i], 41);
    }
}

/* Without them a driver's cache sees that two stages are one. Binaries are matched against them. */
TEST(baked_values_reach_only_a_driver_with_binaries) {
    expect_values_on_each_route(false);
    stop();
    app = app_open((AppConfig){.extension = "VK_KHR_pipeline_binary"});
    module = create_module(&app, code);
    expect_values_on_each_route(true);
}

static size_t entry_points_reaching_the_driver(unsigned count) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs("OpCapability Shader OpMemoryModel Logical GLSL450\n", file);
    for (unsigned i = 0; i < count; i++)
        fprintf(file, "OpEntryPoint Vertex %%f%u \"%.0umain\"\n", i, i);
    fputs("%void = OpTypeVoid %type = OpTypeFunction %void\n", file);
    for (unsigned i = 0; i < count; i++)
        fprintf(file,
                "%%f%u = OpFunction %%void None %%type %%l%u = OpLabel OpReturn OpFunctionEnd\n", i,
                i);
    fclose(file);
    Spirv many = spirv_assemble(text, 3, &(Message){0});
    MockPipeline *pipeline = create_compute(
        &app, (VkComputePipelineCreateInfo){.stage = stage_init(stages, VK_SHADER_STAGE_VERTEX_BIT,
                                                                VK_NULL_HANDLE, many, 0)});
    size_t reaching = spirv_count_opcode(pipeline->stages->module.code, SpvOpEntryPoint);
    destroy_pipeline(&app, pipeline);
    spirv_free(&many);
    free(text);
    return reaching;
}

TEST(a_module_is_not_read_again_for_each_of_very_many_entry_points) {
    assert_int_equal(entry_points_reaching_the_driver(100), 1);
    assert_int_equal(entry_points_reaching_the_driver(1000), 1000);
    assert_int_equal(logged("hone: variant "), 1);
    assert_int_equal(logged("1000 entry points are too many"), 1);
}

TEST(a_shared_id_gives_each_constant_its_own_reading) {
    Spirv shared = glsl_code("shared.comp", "#version 450\n"
                                            "layout(constant_id = 0) const bool on = false;\n"
                                            "layout(constant_id = 1) const uint number = 0;\n"
                                            "layout(binding = 0) buffer B { uint data; };\n"
                                            "void main() { if (on) data = number; }");
    for (const uint32_t *i = NULL; (i = spirv_next(shared, i));)
        if (spirv_opcode(i) == SpvOpDecorate && i[2] == SpvDecorationSpecId)
            shared.words[i + 3 - shared.words] = 0;
    expect_baked(&app, create_compute(&app, compute_info(stages, VK_NULL_HANDLE, shared, 5)), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PIPELINE_TEST(compute_is_baked_on_each_route),
        PIPELINE_TEST(graphics_stages_are_baked),
        PIPELINE_TEST(ignored_stages_are_not_read),
        PIPELINE_TEST(ray_tracing_is_baked),
        PIPELINE_TEST(equal_choices_share_a_variant),
        PIPELINE_TEST(wrong_entries_are_left_to_the_driver),
        PIPELINE_TEST(specialize_can_be_turned_off),
        PIPELINE_TEST(swiftshader_gets_variants_only_at_level_fast),
        PIPELINE_TEST(disable_optimization_gets_the_original),
        PIPELINE_TEST(a_batch_fails_in_part),
        PIPELINE_TEST(the_drivers_cache_hits_in_a_second_run),
        PIPELINE_TEST(a_variant_has_its_modules_name),
        PIPELINE_TEST(a_handle_need_not_be_unique),
        PIPELINE_TEST(known_structs_before_chained_code_are_copied),
        PIPELINE_TEST(forwarded_routes_are_counted),
        PIPELINE_TEST(a_refused_rewrite_gives_way_to_the_original),
        PIPELINE_TEST(baked_values_reach_only_a_driver_with_binaries),
        PIPELINE_TEST(a_shared_id_gives_each_constant_its_own_reading),
        PIPELINE_TEST(a_module_is_not_read_again_for_each_of_very_many_entry_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
