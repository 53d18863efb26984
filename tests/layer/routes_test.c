/* The routes that lavapipe has, with the validation layer checking what Hone sends down. */
#include "graphics.h"
#include "sandbox.h"
#include "support/glsl.h"

#define ROUTE_TEST(name) cmocka_unit_test_setup_teardown(name, sandbox_enter, close_device)
#define COMMAND(name) GPU_DEVICE_COMMAND(&gpu, name)
#define VALUE_CONSTANT "layout(constant_id = 0) const uint VALUE = 7;\n"
#define OUTPUT_BUFFER "layout(binding = 1) buffer Out { uint o[]; };\n"

static Gpu gpu;
static GpuCompute compute;

static const uint32_t value = 42;
static const VkSpecializationMapEntry entry = {0, 0, sizeof value};
static const VkSpecializationInfo specialization = {1, &entry, sizeof value, &value};

static VkShaderModuleCreateInfo codes[2];
static size_t code_count;

static bool open_device(const char *const *extensions, void *features) {
    log_everything();
    setenv("HONE_DUMP_DIR", "dumps", true);
    GpuConfig config = {.layers = (const char *[]){GPU_HONE_LAYER, NULL},
                        .validate = true,
                        .extensions = extensions,
                        .device_chain = features};
    VkResult result = gpu_open(&gpu, &config);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        return false;
    assert_int_equal(result, VK_SUCCESS);
    compute = gpu_compute_create(&gpu);
    return true;
}

static int close_device(void **state) {
    if (gpu.device)
        gpu_compute_destroy(&compute);
    gpu_close(&gpu);
    while (code_count > 0)
        free((void *)codes[--code_count].pCode);
    return sandbox_leave(state) || gpu.validation_errors != 0;
}

/* A stage with its code chained to it. */
static VkPipelineShaderStageCreateInfo chained_stage(VkShaderStageFlagBits bit, const char *name,
                                                     const char *source) {
    Spirv code = glsl_must_compile(name, source, 5, DEBUG_INFO_NONE);
    codes[code_count] =
        (VkShaderModuleCreateInfo){.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = code.count * sizeof *code.words,
                                   .pCode = code.words};
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = &codes[code_count++],
        .stage = bit,
        .pName = "main",
        .pSpecializationInfo = &specialization};
}

static VkPipelineShaderStageCreateInfo in_module(VkPipelineShaderStageCreateInfo stage) {
    GPU_CHECK(vkCreateShaderModule(gpu.device, stage.pNext, NULL, &stage.module));
    stage.pNext = NULL;
    return stage;
}

static void expect_variants(size_t count) {
    assert_int_equal(logged("spec 0=0x2a;"), count);
    Paths dumps = find_files((char *[]){"dumps", NULL}, "*-*.out.spv");
    assert_int_equal(dumps.count, count);
    paths_free(&dumps);
    assert_int_equal(logged("warning"), 0);
}

static VkPipelineShaderStageCreateInfo fragment_stage(void) {
    return chained_stage(VK_SHADER_STAGE_FRAGMENT_BIT, "a.frag",
                         "#version 460\n" VALUE_CONSTANT "layout(location = 0) out uint color;\n"
                         "void main() { color = VALUE + 1; }");
}

static VkPipeline create_graphics(const GpuTarget *target, const void *chain,
                                  VkPipelineCreateFlags flags,
                                  const VkPipelineShaderStageCreateInfo *stages, uint32_t count) {
    VkGraphicsPipelineCreateInfo info = {.pNext = chain,
                                         .flags = flags,
                                         .stageCount = count,
                                         .pStages = stages,
                                         .layout = compute.layout};
    return gpu_complete_pipeline(&gpu, target, info);
}

static uint32_t drawn_pixel(const GpuTarget *target, VkPipeline pipeline) {
    GpuBuffer picture = gpu_buffer_create(&gpu, sizeof value, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkCommandBuffer commands = gpu_begin(&gpu);
    gpu_target_draw(target, commands, pipeline, 3, 1);
    gpu_target_copy(target, commands, &picture);
    gpu_submit(&gpu);
    uint32_t pixel = picture.words[0];
    gpu_buffer_destroy(&gpu, &picture);
    return pixel;
}

/* By the time of the link, the layer's private module and code are long gone. */
TEST(libraries_are_linked_later) {
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, NULL, VK_TRUE};
    const char *extensions[] = {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library",
                                NULL};
    SKIP_UNLESS(open_device(extensions, &features), "the driver has no pipeline libraries");
    GpuTarget target = gpu_target_create(&gpu, (VkExtent2D){1, 1}, VK_FORMAT_R32_UINT);
    VkPipelineShaderStageCreateInfo stages[] = {
        chained_stage(VK_SHADER_STAGE_VERTEX_BIT, "a.vert",
                      "#version 460\n" VALUE_CONSTANT "void main() {\n"
                      "    vec2 corner = ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;\n"
                      "    gl_Position = VALUE == 42 ? vec4(corner, 0, 1) : vec4(0);\n"
                      "}"),
        in_module(fragment_stage())};
    const VkGraphicsPipelineLibraryFlagsEXT parts[] = {
        VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
            VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
            VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT};
    VkPipeline libraries[2];
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        VkGraphicsPipelineLibraryCreateInfoEXT part = {
            VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL, parts[i]};
        libraries[i] =
            create_graphics(&target, &part,
                            VK_PIPELINE_CREATE_LIBRARY_BIT_KHR |
                                VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT,
                            &stages[i], 1);
    }
    vkDestroyShaderModule(gpu.device, stages[1].module, NULL);
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                           2, libraries};
    VkPipeline pipeline =
        create_graphics(&target, &link, VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT, NULL, 0);
    assert_int_equal(drawn_pixel(&target, pipeline), value + 1);
    expect_variants(2);
    vkDestroyPipeline(gpu.device, pipeline, NULL);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        vkDestroyPipeline(gpu.device, libraries[i], NULL);
    gpu_target_destroy(&gpu, &target);
}

TEST(a_mesh_pipeline) {
    VkPhysicalDeviceMeshShaderFeaturesEXT features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .meshShader = VK_TRUE};
    SKIP_UNLESS(open_device((const char *[]){"VK_EXT_mesh_shader", NULL}, &features),
                "the driver has no mesh shaders");
    GpuTarget target = gpu_target_create(&gpu, (VkExtent2D){1, 1}, VK_FORMAT_R32_UINT);
    VkPipelineShaderStageCreateInfo stages[] = {
        in_module(chained_stage(
            VK_SHADER_STAGE_MESH_BIT_EXT, "a.mesh",
            "#version 460\n#extension GL_EXT_mesh_shader : require\n"
            "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n" VALUE_CONSTANT
            "void main() { SetMeshOutputsEXT(VALUE & 1, VALUE & 1); }")),
        in_module(fragment_stage())};
    vkDestroyPipeline(gpu.device, create_graphics(&target, NULL, 0, stages, 2), NULL);
    expect_variants(2);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(gpu.device, stages[i].module, NULL);
    gpu_target_destroy(&gpu, &target);
}

TEST(a_deferred_ray_tracing_pipeline) {
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
        .rayTracingPipeline = VK_TRUE};
    const char *extensions[] = {"VK_KHR_ray_tracing_pipeline", "VK_KHR_acceleration_structure",
                                "VK_KHR_deferred_host_operations", NULL};
    SKIP_UNLESS(open_device(extensions, &features), "the driver has no ray tracing");
    VkPipelineShaderStageCreateInfo stage = in_module(
        chained_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, "a.rgen",
                      "#version 460\n#extension GL_EXT_ray_tracing : require\n" VALUE_CONSTANT
                      "layout(location = 0) callableDataEXT uint data;\n"
                      "void main() { data = VALUE; if (VALUE > 9) executeCallableEXT(0, 0); }"));
    VkRayTracingShaderGroupCreateInfoKHR group = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR};
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1,
        .pStages = &stage,
        .groupCount = 1,
        .pGroups = &group,
        .layout = compute.layout};
    VkDeferredOperationKHR operation;
    GPU_CHECK(COMMAND(CreateDeferredOperationKHR)(gpu.device, NULL, &operation));
    VkPipeline pipeline;
    assert_true(COMMAND(CreateRayTracingPipelinesKHR)(gpu.device, operation, VK_NULL_HANDLE, 1,
                                                      &info, NULL, &pipeline) >= 0);
    GPU_CHECK(COMMAND(DeferredOperationJoinKHR)(gpu.device, operation));
    COMMAND(DestroyDeferredOperationKHR)(gpu.device, operation, NULL);
    expect_variants(1);
    vkDestroyPipeline(gpu.device, pipeline, NULL);
    vkDestroyShaderModule(gpu.device, stage.module, NULL);
}

TEST(a_shader_object) {
    /* The driver cannot be asked about these, so they get only what is faster or asked for. */
    setenv("HONE_PASSES", "+dead-code", true);
#ifdef VK_EXT_shader_object
    VkPhysicalDeviceShaderObjectFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, NULL, VK_TRUE};
    SKIP_UNLESS(open_device((const char *[]){"VK_EXT_shader_object", NULL}, &features),
                "the driver has no shader objects");
    VkShaderStageFlagBits bit = VK_SHADER_STAGE_COMPUTE_BIT;
    chained_stage(bit, "a.comp",
                  "#version 460\n" VALUE_CONSTANT OUTPUT_BUFFER
                  "void main() { o[0] = VALUE + 1; }");
    VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                  .stage = bit,
                                  .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                  .codeSize = codes->codeSize,
                                  .pCode = codes->pCode,
                                  .pName = "main",
                                  .setLayoutCount = 1,
                                  .pSetLayouts = &compute.set_layout,
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges =
                                      &(VkPushConstantRange){bit, 0, GPU_PUSH_BYTES},
                                  .pSpecializationInfo = &specialization};
    VkShaderEXT shader;
    GPU_CHECK(COMMAND(CreateShadersEXT)(gpu.device, 1, &info, NULL, &shader));
    VkCommandBuffer commands = gpu_begin(&gpu);
    COMMAND(CmdBindShadersEXT)(commands, 1, &bit, &shader);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute.layout, 0, 1,
                            &compute.set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_submit(&gpu);
    assert_int_equal(compute.output.words[0], value + 1);
    expect_variants(1);
    COMMAND(DestroyShaderEXT)(gpu.device, shader, NULL);
#else
    SKIP_UNLESS(false, "these Vulkan headers have no shader objects");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ROUTE_TEST(libraries_are_linked_later),
        ROUTE_TEST(a_mesh_pipeline),
        ROUTE_TEST(a_deferred_ray_tracing_pipeline),
        ROUTE_TEST(a_shader_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
