#include "cli/launch/probe.h"

#include "cli/launch/launch.h"

#include <stdlib.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define LOAD(name) ((PFN_##name)os_vulkan_loader_function(#name))

static const uint32_t empty_shader[] = {
    0x07230203, 0x00010000, 0,  5,          0,    /* the header */
    0x00020011, 1,                                /* OpCapability Shader */
    0x0003000e, 0,          1,                    /* OpMemoryModel Logical GLSL450 */
    0x0005000f, 5,          1,  0x6e69616d, 0,    /* OpEntryPoint GLCompute %1 "main" */
    0x00060010, 1,          17, 1,          1, 1, /* OpExecutionMode %1 LocalSize 1 1 1 */
    0x00020013, 2,                                /* %2 = OpTypeVoid */
    0x00030021, 3,          2,                    /* %3 = OpTypeFunction %2 */
    0x00050036, 2,          1,  0,          3,    /* %1 = OpFunction %2 None %3 */
    0x000200f8, 4,                                /* %4 = OpLabel */
    0x000100fd,                                   /* OpReturn */
    0x00010038};                                  /* OpFunctionEnd */

static const char *meaning_of(VkResult result) {
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        return ": the loader refuses an extension that a layer or a driver lists";
    return result == VK_ERROR_INCOMPATIBLE_DRIVER ? ": no usable driver" : "";
}

static bool succeeded(Probe *probe, const char *step, VkResult result) {
    if (result < 0)
        probe->failure = text("%s failed with VkResult %d%s", step, result, meaning_of(result));
    return result >= 0;
}

static void describe_loader(Probe *probe) {
    uint32_t version = VK_API_VERSION_1_0, count = 0;
    if (LOAD(vkEnumerateInstanceVersion))
        LOAD(vkEnumerateInstanceVersion)(&version);
    probe->loader_version = text("%u.%u.%u", VK_API_VERSION_MAJOR(version),
                                 VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    LOAD(vkEnumerateInstanceLayerProperties)(&count, NULL);
    VkLayerProperties *layers = keep(calloc(count + 1, sizeof *layers));
    LOAD(vkEnumerateInstanceLayerProperties)(&count, layers);
    for (uint32_t i = count; i-- > 0;)
        if (same_text(layers[i].layerName, HONE_LAYER_NAME))
            probe->layer_description = layers[i].description;
}

static void create_shader(Probe *probe, VkPhysicalDevice physical_device) {
    VkPhysicalDeviceProperties properties;
    LOAD(vkGetPhysicalDeviceProperties)(physical_device, &properties);
    probe->device = text("%s", properties.deviceName);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device;
    if (!succeeded(probe, "vkCreateDevice",
                   LOAD(vkCreateDevice)(physical_device, &info, NULL, &device)))
        return;
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = sizeof empty_shader,
                                     .pCode = empty_shader};
    VkShaderModule module;
    if (succeeded(probe, "vkCreateShaderModule",
                  LOAD(vkCreateShaderModule)(device, &code, NULL, &module)))
        LOAD(vkDestroyShaderModule)(device, module, NULL);
    LOAD(vkDestroyDevice)(device, NULL);
}

/* Some programs do, and fail if the loader lists one that it then refuses. */
static void enable_every_extension(Probe *probe) {
    uint32_t count = 0;
    LOAD(vkEnumerateInstanceExtensionProperties)(NULL, &count, NULL);
    VkExtensionProperties *listed = keep(calloc(count + 1, sizeof *listed));
    const char **names = keep(calloc(count + 1, sizeof *names));
    LOAD(vkEnumerateInstanceExtensionProperties)(NULL, &count, listed);
    for (uint32_t i = 0; i < count; i++)
        names[i] = listed[i].extensionName;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .enabledExtensionCount = count,
                                 .ppEnabledExtensionNames = names};
    VkInstance instance;
    if (succeeded(probe, "vkCreateInstance with every listed extension",
                  LOAD(vkCreateInstance)(&info, NULL, &instance)))
        LOAD(vkDestroyInstance)(instance, NULL);
}

static void use_first_device(Probe *probe) {
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    if (!succeeded(probe, "vkCreateInstance", LOAD(vkCreateInstance)(&info, NULL, &instance)))
        return;
    uint32_t count = 1;
    VkPhysicalDevice device;
    VkResult result = LOAD(vkEnumeratePhysicalDevices)(instance, &count, &device);
    if (succeeded(probe, "vkEnumeratePhysicalDevices",
                  count ? result : VK_ERROR_INCOMPATIBLE_DRIVER))
        create_shader(probe, device);
    LOAD(vkDestroyInstance)(instance, NULL);
}

static void notice_dump(const char *path, int error, void *probe) {
    ((Probe *)probe)->layer_ran |= !error && ends_with(path, ".in.spv");
}

Probe probe_loader(void) {
    Probe probe = {0};
    if (!LOAD(vkCreateInstance)) {
        probe.failure = "cannot load the Vulkan loader, " OS_VULKAN_LOADER;
        return probe;
    }
    check_scratch_has_room();
    const char *dumps = scratch_path("dumps");
    os_remove_tree(dumps);
    export_setting(SETTING_DUMP_DIR, dumps);
    export_setting(SETTING_LOG_FILE, scratch_path("log"));
    export_setting(SETTING_PROFILE, scratch_path("profile"));
    export_setting(SETTING_CACHE_DIR, "off");
    export_setting(SETTING_SKIP_APPS, "");
    export_setting(SETTING_ONLY_APPS, "");
    describe_loader(&probe);
    use_first_device(&probe);
    os_visit_files(dumps, notice_dump, &probe);
    if (probe.layer_ran)
        enable_every_extension(&probe);
    return probe;
}
