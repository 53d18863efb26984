/* What the loop passes may do depends on the device, and on the pipeline. */
#include "mock/app.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

static const char unsure_read[] =
    "#version 450\n"
    "layout(binding = 0) buffer B { uint data[]; };\n"
    "layout(binding = 1) uniform U { uint count, last; };\n"
    "void main() { for (uint i = 0; i < count; i++) if (data[i] == 7) data[i] = 99 / last; }";

static const char long_rounds_and_bounds[] =
    "#version 450\n"
    "layout(binding = 0) buffer B { ivec4 data[]; };\n"
    "layout(push_constant) uniform P { int count, width; };\n"
    "void main() {\n"
    "    int id = int(gl_GlobalInvocationID.x);\n"
    "    ivec4 sum = ivec4(0);\n"
    "    for (int i = 0; i < 8; i++) {\n"
    "        int k = id + i;\n"
    "        sum += data[k] * data[k + 9] + data[k + 18] * data[k + 27] + data[k + 36];\n"
    "    }\n"
    "    for (int i = 0; i < count; i++) if (id + i < width) sum += data[id + i];\n"
    "    data[id] = sum;\n"
    "}";

/* Whether the log's line about the rewrite names this pass. */
static bool fires(const char *pass) {
    App app = app_open((AppConfig){0});
    size_t before = logged(pass);
    Stage stage;
    Spirv code = glsl_code("loops.comp", long_rounds_and_bounds);
    destroy_pipeline(&app, create_compute(&app, compute_info(&stage, VK_NULL_HANDLE, code, 0)));
    bool has_fired = logged(pass) > before;
    app_close(&app);
    return has_fired;
}

/* Whether the driver gets the division before the loop. */
static bool reads_ahead(AppConfig device, const void *pipeline_chain, const void *stage_chain) {
    Spirv code = glsl_code("loops.comp", unsure_read);
    App app = app_open(device);
    VkShaderModule module = create_module(&app, code);
    Stage stage;
    VkComputePipelineCreateInfo info = compute_info(&stage, module, code, 0);
    info.pNext = pipeline_chain;
    info.stage.pNext = stage_chain;
    MockPipeline *pipeline = create_compute(&app, info);
    /* A division that has moved has a test of its divisor. */
    bool has_moved = spirv_count_opcode(pipeline->stages->module.code, SpvOpSelect);
    destroy_pipeline(&app, pipeline);
    CALL(&app, DestroyShaderModule, module, NULL);
    app_close(&app);
    return has_moved;
}

TEST(only_robust_access_lets_a_read_go_past_what_is_sure) {
    VkPhysicalDeviceFeatures2 robust = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        .features.robustBufferAccess = VK_TRUE};
    VkPipelineRobustnessCreateInfoEXT disabled = {
        VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
        .uniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT};
    VkPhysicalDeviceVulkan13Features with_inline_blocks = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &robust,
        .inlineUniformBlock = VK_TRUE};
    AppConfig plain = {.device_chain = &robust};
    AppConfig with_heaps = {.device_chain = &robust,
                            .extension = VK_EXT_DESCRIPTOR_HEAP_EXTENSION_NAME};
    /* The store has the first answer when the others are asked for. */
    assert_true(reads_ahead(plain, NULL, NULL));
    assert_false(reads_ahead((AppConfig){0}, NULL, NULL));
    assert_false(reads_ahead(plain, &disabled, NULL));
    assert_false(reads_ahead(plain, NULL, &disabled));
    assert_false(reads_ahead((AppConfig){.device_chain = &with_inline_blocks}, NULL, NULL));
    assert_false(reads_ahead(with_heaps, NULL, NULL));
}

static void be_lavapipe(uint32_t driver_version) {
    mock.vendor_id = VK_VENDOR_ID_MESA;
    mock.device_type = VK_PHYSICAL_DEVICE_TYPE_CPU;
    mock.driver_version = driver_version;
}

TEST(only_a_lavapipe_that_finishes_long_loops_keeps_them_rolled) {
    assert_false(fires("keep-rolled"));
    be_lavapipe(VK_MAKE_API_VERSION(0, 25, 0, 7));
    assert_false(fires("keep-rolled"));
    be_lavapipe(VK_MAKE_API_VERSION(0, 26, 2, 3));
    assert_true(fires("keep-rolled"));
    setenv("HONE_PASSES", "-keep-rolled", true);
    assert_false(fires("keep-rolled"));
}

TEST(one_that_does_not_gets_no_second_version_unless_asked) {
    assert_true(fires("limits"));
    be_lavapipe(1); /* as 22.3 has it */
    assert_false(fires("limits"));
    setenv("HONE_PASSES", "+limits", true);
    assert_true(fires("limits"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(only_robust_access_lets_a_read_go_past_what_is_sure),
        MOCKED(only_a_lavapipe_that_finishes_long_loops_keeps_them_rolled),
        MOCKED(one_that_does_not_gets_no_second_version_unless_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
