/* A program can enable VK_EXT_layer_settings only if a manifest declares it. A loader from before
 * that extension then lists it and refuses it, which stops a program that enables all that is
 * listed. So the layer takes it out of such a loader's list. */
#include "layer/base/vulkan.h"
#include "os/system.h"
#include "settings/settings.h"

#include <stdlib.h>
#include <string.h>

typedef VkEnumerateInstanceExtensionPropertiesChain Chain;

/* The manifest names this, and the loader looks for it among the library's exports. */
VKAPI_ATTR VkResult VKAPI_CALL hone_enumerate_instance_extensions(
    const Chain *chain, const char *layer, uint32_t *count, VkExtensionProperties *extensions);

/* The chain ends in the loader, which a program may have brought along under any name. */
static bool loader_refuses_layer_settings(const Chain *chain) {
    while (chain->pNextLink)
        chain = chain->pNextLink;
    PFN_vkEnumerateInstanceVersion get_version = (PFN_vkEnumerateInstanceVersion)os_function_beside(
        (OsFunction)chain->pfnNextLayer, "vkEnumerateInstanceVersion");
    uint32_t version;
    return get_version && get_version(&version) == VK_SUCCESS &&
           version < VK_MAKE_API_VERSION(0, 1, 3, 272);
}

static VkResult give_others(const VkExtensionProperties *all, uint32_t total, uint32_t *count,
                            VkExtensionProperties *extensions) {
    uint32_t given = 0;
    for (uint32_t i = 0; i < total; i++) {
        if (strcmp(all[i].extensionName, "VK_EXT_layer_settings") == 0)
            continue;
        if (extensions && given == *count)
            return VK_INCOMPLETE;
        if (extensions)
            extensions[given] = all[i];
        given++;
    }
    *count = given;
    return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL hone_enumerate_instance_extensions(
    const Chain *chain, const char *layer, uint32_t *count, VkExtensionProperties *extensions) {
    bool includes_hones = !layer || !*layer || strcmp(layer, HONE_LAYER_NAME) == 0;
    if (!includes_hones || !loader_refuses_layer_settings(chain))
        return chain->pfnNextLayer(chain->pNextLink, layer, count, extensions);
    uint32_t total = 0;
    VkResult result = chain->pfnNextLayer(chain->pNextLink, layer, &total, NULL);
    if (result < 0)
        return result;
    VkExtensionProperties *all = calloc(total + 1, sizeof *all);
    if (!all)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = chain->pfnNextLayer(chain->pNextLink, layer, &total, all);
    if (result >= 0)
        result = give_others(all, total, count, extensions);
    free(all);
    return result;
}
