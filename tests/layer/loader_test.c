/* Every way to turn the layer on, through the real loader. Each test has to see a hook run. */
#include "gpu.h"
#include "sandbox.h"
#include "support/spirv.h"

#include <stdio.h>

#define VULKAN_HOME ".local/share/vulkan/"
#define VALIDATION "VK_LAYER_KHRONOS_validation"

static const char empty_shader[] = "OpCapability Shader\n"
                                   "OpMemoryModel Logical GLSL450\n"
                                   "OpEntryPoint GLCompute %main \"main\"\n"
                                   "OpExecutionMode %main LocalSize 1 1 1\n"
                                   "OpDecorate %unused SpecId 0\n"
                                   "%void = OpTypeVoid\n"
                                   "%bool = OpTypeBool\n"
                                   "%unused = OpSpecConstantTrue %bool\n"
                                   "%function = OpTypeFunction %void\n"
                                   "%main = OpFunction %void None %function\n"
                                   "%start = OpLabel\n"
                                   "OpReturn\n"
                                   "OpFunctionEnd\n";

/* How many times the layer saw the one module that a program creates. */
static size_t hook_runs(const char *const *layers) {
    remove("log");
    Gpu gpu;
    assert_int_equal(gpu_open(&gpu, &(GpuConfig){.layers = layers}), VK_SUCCESS);
    Spirv code = spirv_assemble(empty_shader, 0, &(Message){0});
    GpuCompute compute = gpu_compute_create(&gpu);
    VkPipeline pipeline;
    GPU_CHECK(gpu_compute_pipeline(&compute, (GpuCode){code.words, code.count}, NULL, &pipeline));
    vkDestroyPipeline(gpu.device, pipeline, NULL);
    gpu_compute_destroy(&compute);
    gpu_close(&gpu);
    spirv_free(&code);
    assert_int_equal(gpu.validation_errors, 0);
    return logged("hone: shader ");
}

/* It runs once, and HONE_DISABLE has the last word. */
static void expect_on(const char *const *layers) {
    assert_int_equal(hook_runs(layers), 1);
    setenv("HONE_DISABLE", "1", true);
    assert_int_equal(hook_runs(layers), 0);
    unsetenv("HONE_DISABLE");
}

static bool loader_is_at_least(uint32_t patch) {
    uint32_t version = 0;
    vkEnumerateInstanceVersion(&version);
    return version >= VK_MAKE_API_VERSION(0, 1, 3, patch);
}

TEST(it_is_off_by_default) {
    log_everything();
    assert_int_equal(hook_runs(NULL), 0);
    setenv("HONE_ENABLE", "0", true);
    assert_int_equal(hook_runs(NULL), 0);
}

TEST(by_variable) {
    static const char *const ways[][2] = {
        {"HONE_ENABLE", "1"},
        {"VK_INSTANCE_LAYERS", GPU_HONE_LAYER},
        {"VK_LOADER_LAYERS_ENABLE", "*HONE*"},
    };
    log_everything();
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        setenv(ways[i][0], ways[i][1], true);
        expect_on(NULL);
        unsetenv(ways[i][0]);
    }
}

TEST(by_name_with_a_layer_above_or_below) {
    log_everything();
    expect_on((const char *[]){GPU_HONE_LAYER, NULL});
    assert_int_equal(hook_runs((const char *[]){GPU_HONE_LAYER, VALIDATION, NULL}), 1);
    assert_int_equal(hook_runs((const char *[]){VALIDATION, GPU_HONE_LAYER, NULL}), 1);
}

TEST(by_all_ways_at_once) {
    log_everything();
    setenv("HONE_ENABLE", "1", true);
    setenv("VK_INSTANCE_LAYERS", GPU_HONE_LAYER, true);
    setenv("VK_LOADER_LAYERS_ENABLE", GPU_HONE_LAYER, true);
    expect_on((const char *[]){GPU_HONE_LAYER, NULL});
}

static void write_vkconfig_settings(void) {
    write_text(VULKAN_HOME "settings.d/vk_layer_settings.txt",
               "# " GPU_HONE_LAYER "\n\nhone_optimizer.level = safe\nhone_optimizer.passes = \n"
               "hone_optimizer.log = shaders\nhone_optimizer.log_file = log\n");
}

TEST(by_vkconfig_2) {
    write_vkconfig_settings();
    write_text(VULKAN_HOME "implicit_layer.d/VkLayer_override.json",
               "{\"file_format_version\": \"1.1.2\", \"layer\": {"
               "\"name\": \"VK_LAYER_LUNARG_override\", \"type\": \"GLOBAL\","
               "\"api_version\": \"1.3.290\", \"implementation_version\": \"1\","
               "\"description\": \"override\", \"blacklisted_layers\": [],"
               "\"component_layers\": [\"" GPU_HONE_LAYER "\"],"
               "\"disable_environment\": {\"DISABLE_VK_LAYER_LUNARG_override\": \"1\"}}}");
    expect_on(NULL);
}

TEST(by_vkconfig_3) {
    SKIP_UNLESS(loader_is_at_least(251), "this loader reads no loader settings");
    write_vkconfig_settings();
    write_text(VULKAN_HOME "loader_settings.d/vk_loader_settings.json",
               "{\"file_format_version\": \"1.0.0\", \"settings_array\": [{\"layers\": ["
               "{\"control\": \"on\", \"name\": \"" GPU_HONE_LAYER "\","
               " \"path\": \"" LAYER_MANIFEST "\", \"treat_as_implicit_manifest\": true},"
               "{\"control\": \"unordered_layer_location\"}]}]}");
    expect_on(NULL);
}

/* The loader reads the home folder first. */
TEST(a_copy_for_another_word_size_does_not_hide_it) {
    char *manifest = read_file(LAYER_MANIFEST, NULL);
    char *bits = strstr(manifest, "\"library_arch\": \"") + strlen("\"library_arch\": \"");
    const char *other = sizeof(void *) == 8 ? "32" : "64";
    bits[0] = other[0];
    bits[1] = other[1];
    write_text(VULKAN_HOME "implicit_layer.d/VkLayer_hone_other.json", manifest);
    free(manifest);
    log_everything();
    setenv("HONE_ENABLE", "1", true);
    expect_on(NULL);
}

/* As vulkaninfo does. An old loader must not list VK_EXT_layer_settings, since it would refuse it.
 */
static void enable_every_extension(const char *layer) {
    VkExtensionProperties listed[64];
    const char *names[COUNT_OF(listed)];
    uint32_t count = COUNT_OF(listed), counted, one_less;
    assert_int_equal(vkEnumerateInstanceExtensionProperties(layer, &counted, NULL), VK_SUCCESS);
    one_less = counted - 1;
    assert_true(!counted ||
                vkEnumerateInstanceExtensionProperties(layer, &one_less, listed) == VK_INCOMPLETE);
    assert_int_equal(vkEnumerateInstanceExtensionProperties(layer, &count, listed), VK_SUCCESS);
    assert_int_equal(count, counted);
    bool has_settings = false;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = listed[i].extensionName;
        has_settings |= strcmp(names[i], "VK_EXT_layer_settings") == 0;
    }
    assert_int_equal(has_settings, loader_is_at_least(272));
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .enabledExtensionCount = count,
                                 .ppEnabledExtensionNames = names};
    VkInstance instance;
    assert_int_equal(vkCreateInstance(&info, NULL, &instance), VK_SUCCESS);
    vkDestroyInstance(instance, NULL);
}

TEST(a_program_may_enable_every_extension_that_is_listed) {
    log_everything();
    setenv("HONE_ENABLE", "1", true);
    enable_every_extension(NULL);
    enable_every_extension(GPU_HONE_LAYER);
    assert_int_equal(logged("started"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(it_is_off_by_default),
        SANDBOXED(by_variable),
        SANDBOXED(by_name_with_a_layer_above_or_below),
        SANDBOXED(by_all_ways_at_once),
        SANDBOXED(by_vkconfig_2),
        SANDBOXED(by_vkconfig_3),
        SANDBOXED(a_copy_for_another_word_size_does_not_hide_it),
        SANDBOXED(a_program_may_enable_every_extension_that_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
