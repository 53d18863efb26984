#include "layer/tuning/addresses.h"

#include "layer/base/amend.h"
#include "layer/base/array.h"
#include "layer/base/chain.h"
#include "layer/tuning/setup.h"

#define EXTENSION VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME
#define ADDRESS_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES
#define MODEL_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES
#define VULKAN_1_2_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES
#define CORE_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2

void addresses_amend_instance(const Instance *instance, VkInstanceCreateInfo *info,
                              Scratch *scratch) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
    if (info->pApplicationInfo)
        application = *info->pApplicationInfo;
    const Setup *setup = setup_of(instance);
    bool may_observe = setup && (setup->command_step == STEP_OBSERVE || setup->is_adaptive);
    if (!may_observe || application.apiVersion >= VK_API_VERSION_1_1)
        return;
    application.apiVersion = VK_API_VERSION_1_1;
    const VkApplicationInfo *copy = scratch_copy(scratch, &application, 1, sizeof application);
    if (copy)
        info->pApplicationInfo = copy;
}

static VkBool32 *editable_address_feature(VkDeviceCreateInfo *info, Scratch *scratch) {
    if (chain_find(info->pNext, VULKAN_1_2_FEATURES)) {
        VkPhysicalDeviceVulkan12Features *all =
            editable_features(info, VULKAN_1_2_FEATURES, scratch);
        return all ? &all->bufferDeviceAddress : NULL;
    }
    VkPhysicalDeviceBufferDeviceAddressFeatures *own =
        editable_features(info, ADDRESS_FEATURES, scratch);
    return own ? &own->bufferDeviceAddress : NULL;
}

static VkPhysicalDeviceFeatures *editable_core_features(VkDeviceCreateInfo *info,
                                                        Scratch *scratch) {
    if (!info->pEnabledFeatures) {
        VkPhysicalDeviceFeatures2 *chained = editable_features(info, CORE_FEATURES, scratch);
        return chained ? &chained->features : NULL;
    }
    VkPhysicalDeviceFeatures *copy = scratch_copy(scratch, info->pEnabledFeatures, 1, sizeof *copy);
    if (copy)
        info->pEnabledFeatures = copy;
    return copy;
}

/* Counting in a module of the older memory model needs Device scope, which the newer one forbids
 * unless it has a feature of its own. */
static bool forbids_device_scope(const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceVulkan12Features *all = chain_find(info->pNext, VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceVulkanMemoryModelFeatures *own = chain_find(info->pNext, MODEL_FEATURES);
    if (all)
        return all->vulkanMemoryModel && !all->vulkanMemoryModelDeviceScope;
    return own && own->vulkanMemoryModel && !own->vulkanMemoryModelDeviceScope;
}

static void add_device_scope(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch) {
    VkPhysicalDeviceVulkanMemoryModelFeatures offered = {.sType = MODEL_FEATURES};
    device->instance->next.GetPhysicalDeviceFeatures2(
        device->physical_device, &(VkPhysicalDeviceFeatures2){CORE_FEATURES, .pNext = &offered});
    VkPhysicalDeviceVulkan12Features *all = chain_edit(&info->pNext, VULKAN_1_2_FEATURES, scratch);
    VkPhysicalDeviceVulkanMemoryModelFeatures *own =
        chain_edit(&info->pNext, MODEL_FEATURES, scratch);
    if (all)
        all->vulkanMemoryModelDeviceScope = offered.vulkanMemoryModelDeviceScope;
    if (own)
        own->vulkanMemoryModelDeviceScope = offered.vulkanMemoryModelDeviceScope;
}

/* What the program has asked for that no feature can make up for; or NULL. */
static const char *find_conflict(const VkDeviceCreateInfo *info) {
    /* Its members do not share one memory, or atomics on it. */
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (group && group->physicalDeviceCount > 1)
        return "the program uses a group of devices";
    /* Any pipeline could run there, where it may not write to memory that the host can read. */
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        if (info->pQueueCreateInfos[i].flags & VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT)
            return "the program has a protected queue";
    return NULL;
}

bool addresses_amend_device(const Device *device, VkDeviceCreateInfo *info, Scratch *scratch) {
    /* A driver that has the extension must have its feature. The older one rules it out. */
    if (step_of(device) != STEP_OBSERVE || find_conflict(info) ||
        !offers_extension(device, EXTENSION, scratch) ||
        is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                  VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME))
        return false;
    VkDeviceCreateInfo amended = *info;
    VkBool32 *addresses = editable_address_feature(&amended, scratch);
    if (!addresses || !add_name(&amended.ppEnabledExtensionNames, &amended.enabledExtensionCount,
                                EXTENSION, scratch))
        return false;
    *addresses = VK_TRUE;
    if (forbids_device_scope(&amended))
        add_device_scope(device, &amended, scratch);

    VkPhysicalDeviceFeatures offered, *core = editable_core_features(&amended, scratch);
    device->instance->next.GetPhysicalDeviceFeatures(device->physical_device, &offered);
    if (core) {
        core->vertexPipelineStoresAndAtomics = offered.vertexPipelineStoresAndAtomics;
        core->fragmentStoresAndAtomics = offered.fragmentStoresAndAtomics;
    }
    *info = amended;
    return true;
}

static const char *find_lack(const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceVulkan12Features *all = chain_find(info->pNext, VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceBufferDeviceAddressFeatures *own =
        chain_find(info->pNext, ADDRESS_FEATURES);
    if (!(all && all->bufferDeviceAddress) && !(own && own->bufferDeviceAddress))
        return "the device lacks bufferDeviceAddress";
    return forbids_device_scope(info) ? "the device lacks vulkanMemoryModelDeviceScope" : NULL;
}

VkShaderStageFlags stages_with_addresses(const VkDeviceCreateInfo *info, const char **obstacle) {
    const char *conflict = find_conflict(info);
    *obstacle = conflict ? conflict : find_lack(info);
    if (*obstacle)
        return 0;
    const VkPhysicalDeviceFeatures2 *chained = chain_find(info->pNext, CORE_FEATURES);
    const VkPhysicalDeviceFeatures *core = chained ? &chained->features : info->pEnabledFeatures;
    bool has_vertex = core && core->vertexPipelineStoresAndAtomics;
    bool has_fragment = core && core->fragmentStoresAndAtomics;
    *obstacle = has_fragment ? "the device lacks vertexPipelineStoresAndAtomics"
                             : "the device lacks fragmentStoresAndAtomics";
    return VK_SHADER_STAGE_COMPUTE_BIT | (has_vertex ? VK_SHADER_STAGE_VERTEX_BIT : 0) |
           (has_fragment ? VK_SHADER_STAGE_FRAGMENT_BIT : 0);
}
