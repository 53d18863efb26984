#include "layer/loader/options.h"

#include "layer/base/array.h"
#include "layer/base/chain.h"
#include "layer/base/quirks.h"
#include "layer/loader/replicate.h"

/* Robust access does not cover an inline uniform block, or a block that a descriptor heap's mapping
 * gives by address. */
static bool has_robust_buffers(const VkDeviceCreateInfo *info) {
    if (is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                  VK_EXT_DESCRIPTOR_HEAP_EXTENSION_NAME))
        return false;
    const VkPhysicalDeviceFeatures2 *features2 =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *core =
        features2 ? &features2->features : info->pEnabledFeatures;
    const VkPhysicalDeviceVulkan13Features *features13 =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    const VkPhysicalDeviceInlineUniformBlockFeatures *inline_blocks =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INLINE_UNIFORM_BLOCK_FEATURES);
    return core && core->robustBufferAccess && !(features13 && features13->inlineUniformBlock) &&
           !(inline_blocks && inline_blocks->inlineUniformBlock);
}

HoneOptions options_for_device(const Device *device, const VkDeviceCreateInfo *info) {
    HoneOptions options = replicate_options(device->instance, info);
    options.has_robust_buffers = has_robust_buffers(info);
    options.is_for_cpu = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (quirk_of(&device->properties, QUIRK_ENDS_LONG_LOOPS))
        options.disabled_passes |= hone_pass_named("limits") & ~options.enabled_passes;
    else if (quirk_of(&device->properties, QUIRK_UNROLLING_COSTS) &&
             options.level != HONE_LEVEL_OFF)
        options.enabled_passes |= hone_pass_named("keep-rolled");
    return options;
}
