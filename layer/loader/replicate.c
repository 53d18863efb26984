#include "layer/loader/replicate.h"

#include "layer/base/array.h"
#include "layer/base/chain.h"

#include <string.h>

#define EXTENSION VK_EXT_SHADER_REPLICATED_COMPOSITES_EXTENSION_NAME
#define FEATURES_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_REPLICATED_COMPOSITES_FEATURES_EXT
typedef VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT Features;

static bool is_wanted(const Instance *instance) {
    return instance->active &&
           (hone_active_passes(&instance->options) & hone_pass_named("replicate"));
}

static bool add_to_list(const char *const **names, uint32_t *count, const char *name,
                        Scratch *scratch) {
    if (is_listed(*names, *count, name))
        return true;
    const char **longer = scratch_array(scratch, *count + 1, sizeof *longer);
    if (!longer)
        return false;
    for (uint32_t i = 0; i < *count; i++)
        longer[i] = (*names)[i];
    longer[(*count)++] = name;
    *names = longer;
    return true;
}

void replicate_amend_instance(const Instance *instance, VkInstanceCreateInfo *info,
                              Scratch *scratch) {
    const VkApplicationInfo *application = info->pApplicationInfo;
    if (is_wanted(instance) && (!application || application->apiVersion < VK_API_VERSION_1_1))
        add_to_list(&info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                    VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME, scratch);
}

static bool is_enabled(const VkDeviceCreateInfo *info) {
    const Features *features = chain_find(info->pNext, FEATURES_TYPE);
    return features && features->shaderReplicatedComposites &&
           is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount, EXTENSION);
}

/* A driver that has the extension must have its feature. */
static bool is_offered(const Device *device, Scratch *scratch) {
    PFN_vkEnumerateDeviceExtensionProperties enumerate =
        device->instance->next.EnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    if (enumerate(device->physical_device, NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *extensions = scratch_array(scratch, count, sizeof *extensions);
    if (!extensions || enumerate(device->physical_device, NULL, &count, extensions) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, EXTENSION) == 0)
            return true;
    return false;
}

static Features *editable_features(VkDeviceCreateInfo *info, Scratch *scratch) {
    if (chain_find(info->pNext, FEATURES_TYPE))
        return chain_edit(&info->pNext, FEATURES_TYPE, scratch);
    Features added = {.sType = FEATURES_TYPE, .pNext = (void *)info->pNext};
    Features *features = scratch_copy(scratch, &added, 1, sizeof added);
    info->pNext = features;
    return features;
}

bool replicate_decline(const Device *device, const char *reason) {
    log_warning(&device->instance->log, "+replicate needs " EXTENSION ", but %s", reason);
    return false;
}

bool replicate_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch) {
    if (!is_wanted(device->instance) || is_enabled(info))
        return false;
    if (!is_offered(device, scratch))
        return replicate_decline(device, "the driver does not offer it");
    Features *features = editable_features(info, scratch);
    if (!features || !add_to_list(&info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                                  EXTENSION, scratch))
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
