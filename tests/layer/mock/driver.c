/* The mock driver's instances and devices. */
#include "driver.h"

#include "layer/base/chain.h"
#include "layer/base/commands.h"
#include "support/heap.h"

#include <stdlib.h>
#include <string.h>

Mock mock;

VkResult mock_call(void) {
    return ++mock.calls == mock.failing_call ? mock.failure : VK_SUCCESS;
}

void *mock_create(size_t size) {
    mock.live_objects++;
    return heap_allocate_unfailing(size);
}

void mock_destroy(void *object) {
    mock.live_objects -= object != NULL;
    free(object);
}

/* It points at itself, which gives it a dispatch key of its own. */
static void *create_dispatchable(void) {
    void **object = mock_create(sizeof *object);
    return *object = object;
}

static bool is_listed(const char *const *names, uint32_t count, const char *name) {
    while (count > 0 && strcmp(names[count - 1], name) != 0)
        count--;
    return count > 0;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, Allocator allocator,
                                VkInstance *instance) {
    VkResult result = mock_call();
    if (result == VK_SUCCESS)
        *instance = create_dispatchable();
    mock.has_properties2 = is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                     VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
    return result;
}

static void destroy_instance(VkInstance instance, Allocator allocator) {
    mock_destroy(instance);
}

static VkResult enumerate_extensions(VkPhysicalDevice physical_device, const char *layer,
                                     uint32_t *count, VkExtensionProperties *extensions) {
    VkExtensionProperties offered[3];
    *count = 0;
    if (!mock.lacks_cache_control)
        offered[(*count)++] =
            (VkExtensionProperties){VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME, 1};
    if (mock.offers_replicate)
        offered[(*count)++] =
            (VkExtensionProperties){VK_EXT_SHADER_REPLICATED_COMPOSITES_EXTENSION_NAME, 1};
    if (mock.offers_addresses)
        offered[(*count)++] =
            (VkExtensionProperties){VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, 1};
    if (extensions)
        memcpy(extensions, offered, *count * sizeof *offered);
    return mock_call();
}

static void get_properties(VkPhysicalDevice physical_device,
                           VkPhysicalDeviceProperties2 *properties) {
    for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext)
        memset(link + 1, 0x11, VK_UUID_SIZE);
}

static void get_features(VkPhysicalDevice physical_device, VkPhysicalDeviceFeatures *features) {
    *features = (VkPhysicalDeviceFeatures){.fragmentStoresAndAtomics = VK_TRUE};
}

static VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo *info,
                              Allocator allocator, VkDevice *device) {
    /* Like a layer, it moves the loader's link on. */
    VkLayerDeviceCreateInfo *loader = chain_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    loader->u.pLayerInfo = loader->u.pLayerInfo->pNext;

    const VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT *features = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_REPLICATED_COMPOSITES_FEATURES_EXT);
    mock.has_replicate = features && features->shaderReplicatedComposites &&
                         is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                   VK_EXT_SHADER_REPLICATED_COMPOSITES_EXTENSION_NAME);
    const VkPhysicalDevicePipelineCreationCacheControlFeatures *control = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES);
    mock.has_cache_control = control && control->pipelineCreationCacheControl &&
                             is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                       VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME);
    if (mock.has_replicate && mock.refuses_replicate)
        return VK_ERROR_FEATURE_NOT_PRESENT;
    VkResult result = mock_call();
    if (result == VK_SUCCESS)
        *device = create_dispatchable();
    return result;
}

static void destroy_device(VkDevice device, Allocator allocator) {
    mock_destroy(device);
}

static PFN_vkVoidFunction command_named(const char *name) {
    static const Hook commands[] = {
        HOOK(CreateInstance, create_instance),
        HOOK(DestroyInstance, destroy_instance),
        HOOK(EnumerateDeviceExtensionProperties, enumerate_extensions),
        HOOK(GetPhysicalDeviceProperties2, get_properties),
        HOOK(GetPhysicalDeviceProperties2KHR, get_properties),
        HOOK(GetPhysicalDeviceFeatures, get_features),
        HOOK(CreateDevice, create_device),
        HOOK(DestroyDevice, destroy_device),
        {0},
    };
    if (mock.missing_command && strcmp(name, mock.missing_command) == 0)
        return NULL;
    PFN_vkVoidFunction command = hook_named(commands, name);
    command = command ? command : mock_queue_command(name);
    return command ? command : mock_shader_command(name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL mock_instance_proc_address(VkInstance instance,
                                                                    const char *name) {
    return command_named(name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL mock_device_proc_address(VkDevice device,
                                                                  const char *name) {
    return command_named(name);
}
