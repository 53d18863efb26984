/* Twins on lavapipe, under the validation layer. Side B is a replacement that writes another value,
 * so each turn shows which side ran. */
#include "../records.h"
#include "graphics.h"
#include "layer/base/hash.h"
#include "settings/settings.h"
#include "support/glsl.h"

#include <inttypes.h>
#include <stdio.h>

#define ON_DEVICE(name) cmocka_unit_test_setup_teardown(name, sandbox_enter, close_device)
#define COMMAND(name) GPU_DEVICE_COMMAND(&gpu, name)

enum {
    ORIGINAL_VALUE = 1,
    REPLACED_VALUE = 2,
    TURNS = 12
};

static Gpu gpu;
static GpuCompute compute;
static GpuTarget target;
static GpuCode vertex, fragment, kernel;

static GpuCode compile(const char *name, const char *body, int value) {
    char source[512];
    snprintf(source, sizeof source, "#version 460\nconst uint VALUE = %d;\n%s", value, body);
    Spirv code = glsl_must_compile(name, source, 5, DEBUG_INFO_NONE);
    return (GpuCode){code.words, code.count};
}

static size_t size_of(GpuCode code) {
    return code.word_count * sizeof *code.words;
}

static GpuCode compile_with_replacement(const char *name, const char *body) {
    GpuCode original = compile(name, body, ORIGINAL_VALUE);
    GpuCode replacement = compile(name, body, REPLACED_VALUE);
    char path[32];
    snprintf(path, sizeof path, "%016" PRIx64 ".spv",
             digest_of(original.words, size_of(original)).low);
    write_file(path, replacement.words, size_of(replacement));
    free(replacement.words);
    return original;
}

static bool open_device(const char *const *extensions, void *features) {
    vertex = compile("a.vert",
                     "void main() { gl_Position = vec4(ivec2(gl_VertexIndex & 1, gl_VertexIndex >> "
                     "1) * 4 - 1, 0, 1); }",
                     0);
    fragment = compile_with_replacement(
        "a.frag", "layout(location = 0) out uint color; void main() { color = VALUE; }");
    kernel = compile_with_replacement(
        "a.comp", "layout(binding = 1) buffer Out { uint word; }; void main() { word = VALUE; }");
    profile_everything();
    setenv("HONE_REPLACE_DIR", ".", true);
    setenv(TWINS_VARIABLE, "1", true);
    VkResult result = gpu_open(&gpu, &(GpuConfig){.layers = (const char *[]){GPU_HONE_LAYER, NULL},
                                                  .validate = true,
                                                  .validate_synchronization = true,
                                                  .extensions = extensions,
                                                  .device_chain = features});
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        return false;
    assert_int_equal(result, VK_SUCCESS);
    compute = gpu_compute_create(&gpu);
    target = gpu_target_create(&gpu, (VkExtent2D){1, 1}, VK_FORMAT_R32_UINT);
    return true;
}

static int close_device(void **state) {
    if (gpu.device) {
        gpu_target_destroy(&gpu, &target);
        gpu_compute_destroy(&compute);
    }
    gpu_close(&gpu);
    free(vertex.words);
    free(fragment.words);
    free(kernel.words);
    vertex = fragment = kernel = (GpuCode){0};
    return sandbox_leave(state) || gpu.validation_errors != 0;
}

/* `run` submits once, and answers what was written. The first turn has no partner. */
static void expect_turns(uint32_t (*run)(const void *code), const void *code) {
    run(code);
    uint32_t turns[REPLACED_VALUE + 1] = {0};
    for (int turn = 0; turn < TURNS; turn++) {
        uint32_t value = run(code);
        assert_in_range(value, ORIGINAL_VALUE, REPLACED_VALUE);
        turns[value]++;
    }
    assert_int_equal(turns[ORIGINAL_VALUE], TURNS / 2);
    assert_true(number_in(turns_of("all_work", 0), "pairs") > 0);
}

static uint32_t dispatch(const void *pipeline) {
    gpu_compute_run(&compute, &(GpuDispatch){.pipeline = *(const VkPipeline *)pipeline});
    return compute.output.words[0];
}

static uint32_t draw(const void *pipeline) {
    GpuBuffer picture = gpu_buffer_create(&gpu, sizeof(uint32_t), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkCommandBuffer commands = gpu_begin(&gpu);
    gpu_target_draw(&target, commands, *(const VkPipeline *)pipeline, 3, 1);
    gpu_target_copy(&target, commands, &picture);
    gpu_submit(&gpu);
    uint32_t pixel = picture.words[0];
    gpu_buffer_destroy(&gpu, &picture);
    return pixel;
}

TEST(a_compute_pipeline) {
    open_device(NULL, NULL);
    VkPipeline pipeline;
    GPU_CHECK(gpu_compute_pipeline(&compute, kernel, NULL, &pipeline));
    expect_turns(dispatch, &pipeline);
    vkDestroyPipeline(gpu.device, pipeline, NULL);
}

TEST(a_graphics_pipeline) {
    open_device(NULL, NULL);
    VkPipeline pipeline =
        gpu_graphics_pipeline(&gpu, &target, compute.layout, vertex, fragment, NULL);
    expect_turns(draw, &pipeline);
    vkDestroyPipeline(gpu.device, pipeline, NULL);
}

static VkPipeline create_part(const void *chain, VkPipelineCreateFlags flags,
                              const VkPipelineShaderStageCreateInfo *stage) {
    VkGraphicsPipelineCreateInfo info = {.pNext = chain,
                                         .flags = flags,
                                         .stageCount = stage != NULL,
                                         .pStages = stage,
                                         .layout = compute.layout};
    return gpu_complete_pipeline(&gpu, &target, info);
}

/* With its code chained to the stage, as DXVK has it. */
static VkPipeline create_library(VkGraphicsPipelineLibraryFlagsEXT parts, VkShaderStageFlagBits bit,
                                 GpuCode code) {
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = size_of(code), .pCode = code.words};
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             &module, .stage = bit, .pName = "main"};
    VkGraphicsPipelineLibraryCreateInfoEXT part = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL, parts};
    return create_part(&part, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, &stage);
}

TEST(linked_libraries) {
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, NULL, VK_TRUE};
    const char *extensions[] = {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library",
                                NULL};
    SKIP_UNLESS(open_device(extensions, &features), "the driver has no pipeline libraries");
    VkPipeline libraries[] = {
        create_library(VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                           VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
                       VK_SHADER_STAGE_VERTEX_BIT, vertex),
        create_library(VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
                       VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                           COUNT_OF(libraries), libraries};
    VkPipeline pipeline = create_part(&link, 0, NULL);
    expect_turns(draw, &pipeline);
    vkDestroyPipeline(gpu.device, pipeline, NULL);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        vkDestroyPipeline(gpu.device, libraries[i], NULL);
}

#ifdef VK_EXT_shader_object
static const VkShaderStageFlagBits compute_stage = VK_SHADER_STAGE_COMPUTE_BIT;

static uint32_t dispatch_object(const void *shader) {
    VkCommandBuffer commands = gpu_begin(&gpu);
    COMMAND(CmdBindShadersEXT)(commands, 1, &compute_stage, shader);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute.layout, 0, 1,
                            &compute.set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_submit(&gpu);
    return compute.output.words[0];
}
#endif

TEST(a_shader_object) {
#ifdef VK_EXT_shader_object
    VkPhysicalDeviceShaderObjectFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, NULL, VK_TRUE};
    SKIP_UNLESS(open_device((const char *[]){"VK_EXT_shader_object", NULL}, &features),
                "the driver has no shader objects");
    VkPushConstantRange range = {compute_stage, 0, GPU_PUSH_BYTES};
    VkShaderCreateInfoEXT info = {VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                  .stage = compute_stage,
                                  .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                  .codeSize = size_of(kernel),
                                  .pCode = kernel.words,
                                  .pName = "main",
                                  .setLayoutCount = 1,
                                  .pSetLayouts = &compute.set_layout,
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges = &range};
    VkShaderEXT shader;
    GPU_CHECK(COMMAND(CreateShadersEXT)(gpu.device, 1, &info, NULL, &shader));
    expect_turns(dispatch_object, &shader);
    COMMAND(DestroyShaderEXT)(gpu.device, shader, NULL);
#else
    SKIP_UNLESS(false, "these Vulkan headers have no shader objects");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DEVICE(a_compute_pipeline),
        ON_DEVICE(a_graphics_pipeline),
        ON_DEVICE(linked_libraries),
        ON_DEVICE(a_shader_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
