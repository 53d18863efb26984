#include "layer/rewrite/cache_control.h"

#include "layer/base/amend.h"
#include "layer/base/chain.h"

#define EXTENSION VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME
#define OWN_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES
#define VULKAN_1_3_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES
typedef VkPhysicalDevicePipelineCreationCacheControlFeatures OwnFeatures;

bool cache_control_is_enabled(const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceVulkan13Features *all = chain_find(info->pNext, VULKAN_1_3_FEATURES);
    const OwnFeatures *own = chain_find(info->pNext, OWN_FEATURES);
    return (all && all->pipelineCreationCacheControl) || (own && own->pipelineCreationCacheControl);
}

/* Every device of Vulkan 1.3 has the feature, and so does every one with the extension. */
static VkBool32 *editable_feature(const Device *device, VkDeviceCreateInfo *info,
                                  Scratch *scratch) {
    if (chain_find(info->pNext, VULKAN_1_3_FEATURES)) {
        VkPhysicalDeviceVulkan13Features *all =
            device->properties.apiVersion >= VK_API_VERSION_1_3
                ? editable_features(info, VULKAN_1_3_FEATURES, scratch)
                : NULL;
        return all ? &all->pipelineCreationCacheControl : NULL;
    }
    if (!offers_extension(device, EXTENSION, scratch) ||
        !add_name(&info->ppEnabledExtensionNames, &info->enabledExtensionCount, EXTENSION, scratch))
        return NULL;
    OwnFeatures *own = editable_features(info, OWN_FEATURES, scratch);
    return own ? &own->pipelineCreationCacheControl : NULL;
}

bool cache_control_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch) {
    if (!device->instance->fingerprint || cache_control_is_enabled(info))
        return false;
    VkDeviceCreateInfo amended = *info;
    VkBool32 *feature = editable_feature(device, &amended, scratch);
    if (!feature)
        return false;
    *feature = VK_TRUE;
    *info = amended;
    return true;
}
