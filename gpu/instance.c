/* The instance: its layers, their settings and the count of validation errors. */
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_LAYERS = 8,
    MAX_SETTINGS = 16,
    MAX_DEVICES = 16
};

/* VK_EXT_layer_settings, which the oldest supported headers lack. */
enum {
    LAYER_SETTINGS_STRUCTURE = 1000496000,
    LAYER_SETTING_STRING = 7
};

typedef struct LayerSetting {
    const char *layer, *key;
    uint32_t type, value_count;
    const void *values;
} LayerSetting;

typedef struct LayerSettings {
    uint32_t structure;
    const void *next;
    uint32_t count;
    const LayerSetting *settings;
} LayerSettings;

static VKAPI_ATTR VkBool32 VKAPI_CALL count_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                  VkDebugUtilsMessageTypeFlagsEXT type,
                                                  const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                  void *gpu) {
    (void)severity, (void)type;
    ((Gpu *)gpu)->validation_errors++;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    return VK_FALSE;
}

static VkDebugUtilsMessengerCreateInfoEXT messenger_info(Gpu *gpu) {
    return (VkDebugUtilsMessengerCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = count_error,
        .pUserData = gpu};
}

static VkResult create_instance(Gpu *gpu, const GpuConfig *config) {
    const char *layers[MAX_LAYERS + 1];
    uint32_t layer_count = 0;
    for (; config->layers && layer_count < MAX_LAYERS && config->layers[layer_count]; layer_count++)
        layers[layer_count] = config->layers[layer_count];
    if (config->validate)
        layers[layer_count++] = "VK_LAYER_KHRONOS_validation";

    LayerSetting items[MAX_SETTINGS];
    LayerSettings settings = {LAYER_SETTINGS_STRUCTURE, config->instance_chain, 0, items};
    for (const GpuSetting *s = config->settings; s && s->key && settings.count < MAX_SETTINGS; s++)
        items[settings.count++] =
            (LayerSetting){GPU_HONE_LAYER, s->key, LAYER_SETTING_STRING, 1, &s->value};
    const void *chain = settings.count ? &settings : config->instance_chain;

    VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .pNext = chain,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &synchronization};
    bool synchronize = config->validate && config->validate_synchronization;
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = synchronize ? &features : chain,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = layer_count,
                                 .ppEnabledLayerNames = layers,
                                 .enabledExtensionCount = synchronize ? 2 : 1,
                                 .ppEnabledExtensionNames = extensions};
    return vkCreateInstance(&info, NULL, &gpu->instance);
}

static VkResult choose_physical_device(Gpu *gpu) {
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    const char *choice = getenv("HONE_SAMPLE_DEVICE");
    unsigned long index = choice ? strtoul(choice, NULL, 10) : 0;
    if (vkEnumeratePhysicalDevices(gpu->instance, &count, devices) < 0 || index >= count)
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    gpu->physical_device = devices[index];
    vkGetPhysicalDeviceProperties(gpu->physical_device, &gpu->properties);
    if (gpu->properties.apiVersion < VK_API_VERSION_1_2)
        return VK_ERROR_INCOMPATIBLE_DRIVER;

    gpu->properties12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &gpu->properties12};
    vkGetPhysicalDeviceProperties2(gpu->physical_device, &properties);
    return VK_SUCCESS;
}

VkResult gpu_open_instance(Gpu *gpu, const GpuConfig *config) {
    *gpu = (Gpu){0};
    VkResult result = create_instance(gpu, config ? config : &(GpuConfig){0});
    if (result != VK_SUCCESS)
        return result;
    VkDebugUtilsMessengerCreateInfoEXT info = messenger_info(gpu);
    GPU_CHECK(GPU_INSTANCE_COMMAND(gpu, CreateDebugUtilsMessengerEXT)(gpu->instance, &info, NULL,
                                                                      &gpu->messenger));
    result = choose_physical_device(gpu);
    if (result != VK_SUCCESS)
        gpu_close(gpu);
    return result;
}

VkResult gpu_open(Gpu *gpu, const GpuConfig *config) {
    VkResult result = gpu_open_instance(gpu, config);
    if (result == VK_SUCCESS)
        result = gpu_open_device(gpu, config);
    if (result != VK_SUCCESS)
        gpu_close(gpu);
    return result;
}

void gpu_close(Gpu *gpu) {
    if (gpu->device) {
        vkDestroyQueryPool(gpu->device, gpu->timestamps, NULL);
        vkDestroyCommandPool(gpu->device, gpu->command_pool, NULL);
        vkDestroyDevice(gpu->device, NULL);
        gpu->device = VK_NULL_HANDLE;
    }
    if (gpu->instance) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy =
            GPU_INSTANCE_COMMAND(gpu, DestroyDebugUtilsMessengerEXT);
        destroy(gpu->instance, gpu->messenger, NULL);
        vkDestroyInstance(gpu->instance, NULL);
        gpu->instance = VK_NULL_HANDLE;
    }
}
