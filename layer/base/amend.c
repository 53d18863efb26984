#include "layer/base/amend.h"

#include "layer/base/array.h"
#include "layer/base/chain.h"

#include <string.h>

bool add_name(const char *const **names, uint32_t *count, const char *name, Scratch *scratch) {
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

bool offers_extension(const Device *device, const char *name, Scratch *scratch) {
    PFN_vkEnumerateDeviceExtensionProperties enumerate =
        device->instance->next.EnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    if (enumerate(device->physical_device, NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *extensions = scratch_array(scratch, count, sizeof *extensions);
    if (!extensions || enumerate(device->physical_device, NULL, &count, extensions) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    return false;
}

void *editable_features(VkDeviceCreateInfo *info, VkStructureType type, Scratch *scratch) {
    if (chain_find(info->pNext, type))
        return chain_edit(&info->pNext, type, scratch);
    VkBaseInStructure *added = scratch_array(scratch, 1, chain_struct_size(type));
    if (added) {
        *added = (VkBaseInStructure){type, info->pNext};
        info->pNext = added;
    }
    return added;
}
