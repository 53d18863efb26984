/* debugPrintfEXT must still print after inlining, unrolling and specializing, and only what the
 * original printed. The validation layer, below Hone, does the printing. */
#include "layered.h"
#include "support/files.h"
#include "support/glsl.h"

#include <string.h>

static const char source[] =
    "#version 450\n"
    "#extension GL_EXT_debug_printf : require\n"
    "#extension GL_EXT_control_flow_attributes : require\n"
    "layout(constant_id = 0) const bool LOUD = false;\n"
    "uint twice(uint n) { debugPrintfEXT(\"twice %u;\", n); return 2u * n; }\n"
    "void main() {\n"
    "    uint unused = twice(21u);\n"
    "    [[unroll]] for (uint i = 0u; i < 2u; i++) debugPrintfEXT(\"turn %u;\", i + 7u);\n"
    "    if (LOUD) debugPrintfEXT(\"loud %u;\", twice(4u)); else debugPrintfEXT(\"quiet;\");\n"
    "}\n";

static const char expected[] = "twice 21;turn 7;turn 8;twice 4;loud 8;";

static VKAPI_ATTR VkBool32 VKAPI_CALL collect(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                              VkDebugUtilsMessageTypeFlagsEXT type,
                                              const VkDebugUtilsMessengerCallbackDataEXT *data,
                                              void *context) {
    (void)severity, (void)type;
    /* Releases of the validation layer put different text around the shader's. */
    static const char *const starts[] = {"twice ", "turn ", "loud ", "quiet"};
    Message *printed = context;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *text = strstr(data->pMessage, starts[i]);
        size_t used = strlen(printed->text);
        if (text && strstr(data->pMessageIdName, "DEBUG-PRINTF"))
            snprintf(printed->text + used, sizeof printed->text - used, "%.*s;",
                     (int)strcspn(text, ";"), text);
    }
    return VK_FALSE;
}

static void run_and_collect(Device *device, Spirv module, Message *printed) {
    const Gpu *gpu = &device->gpu;
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = collect,
        .pUserData = printed};
    VkDebugUtilsMessengerEXT messenger;
    GPU_CHECK(GPU_INSTANCE_COMMAND(gpu, CreateDebugUtilsMessengerEXT)(gpu->instance, &info, NULL,
                                                                      &messenger));
    GpuSpecialization storage;
    device_run(device, module, gpu_specialize(&storage, &(uint32_t){VK_TRUE}, 1), NULL, 0);
    GPU_INSTANCE_COMMAND(gpu, DestroyDebugUtilsMessengerEXT)(gpu->instance, messenger, NULL);
}

static bool keeps_printing(bool specialize, DebugInfo debug_info) {
    VkValidationFeatureEnableEXT feature = VK_VALIDATION_FEATURE_ENABLE_DEBUG_PRINTF_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &feature};
    Message printed = {""};
    Spirv module = glsl_must_compile("printf.comp", source, 5, debug_info);
    Layered layered;
    layered_open(&layered, (LayerChoice){"safe", "", specialize, &features});
    run_and_collect(&layered.device, module, &printed);
    Activity activity = layered_activity(&layered);
    layered_close(&layered);
    spirv_free(&module);

    bool good = strcmp(printed.text, expected) == 0 && !layered.device.gpu.validation_errors &&
                (specialize ? activity.variants : activity.shaders) > 0;
    printf("%s: printed \"%s\"\n", good ? "ok" : "FAILED", printed.text);
    return good;
}

int main(void) {
    bool good = keeps_printing(false, DEBUG_INFO_NONE);
    good &= keeps_printing(true, DEBUG_INFO_LINES);
    good &= keeps_printing(true, DEBUG_INFO_NON_SEMANTIC);
    return !good;
}
