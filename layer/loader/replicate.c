#include "layer/loader/replicate.h"

#include "layer/base/amend.h"
#include "layer/base/array.h"
#include "layer/base/chain.h"

#define EXTENSION VK_EXT_SHADER_REPLICATED_COMPOSITES_EXTENSION_NAME
#define FEATURES_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_REPLICATED_COMPOSITES_FEATURES_EXT
typedef VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT Features;

static bool is_wanted(const Instance *instance) {
    return instance->active &&
           (hone_active_passes(&instance->options) & hone_pass_named("replicate"));
}

static bool is_enabled(const VkDeviceCreateInfo *info) {
    const Features *features = chain_find(info->pNext, FEATURES_TYPE);
    return features && features->shaderReplicatedComposites &&
           is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount, EXTENSION);
}

bool replicate_decline(const Device *device, const char *reason) {
    log_warning(&device->instance->log, "+replicate needs " EXTENSION ", but %s", reason);
    return false;
}

bool replicate_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch) {
    if (!is_wanted(device->instance) || is_enabled(info))
        return false;
    /* A driver that has the extension must have its feature. */
    if (!offers_extension(device, EXTENSION, scratch))
        return replicate_decline(device, "the driver does not offer it");
    Features *features = editable_features(info, FEATURES_TYPE, scratch);
    if (!features ||
        !add_name(&info->ppEnabledExtensionNames, &info->enabledExtensionCount, EXTENSION, scratch))
        return replicate_decline(device, "the device's create info could not be copied");
    features->shaderReplicatedComposites = VK_TRUE;
    return true;
}

HoneOptions replicate_options(const Instance *instance, const VkDeviceCreateInfo *info) {
    HoneOptions options = instance->options;
    if (!is_enabled(info))
        options.disabled_passes |= hone_pass_named("replicate");
    else if (options.level != HONE_LEVEL_OFF)
        options.enabled_passes |= hone_pass_named("replicate");
    return options;
}
