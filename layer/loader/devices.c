#include "layer/loader/devices.h"

#include "layer/base/chain.h"
#include "layer/base/presence.h"
#include "layer/loader/options.h"
#include "layer/loader/replicate.h"
#include "layer/profile/frames.h"
#include "layer/profile/profile.h"
#include "layer/rewrite/cache_control.h"
#include "layer/rewrite/rewrite.h"
#include "layer/tracking/tracking.h"
#include "layer/tuning/addresses.h"
#include "layer/tuning/step.h"
#include "layer/tuning/tuning.h"
#include "layer/twins/twins.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

const Feature *const features[FEATURE_COUNT] = {
    [FEATURE_PRESENCE] = &presence_feature, [FEATURE_REWRITE] = &rewrite_feature,
    [FEATURE_PROFILE] = &profile_feature,   [FEATURE_FRAMES] = &frames_feature,
    [FEATURE_TUNING] = &tuning_feature,     [FEATURE_STEP] = &step_feature,
    [FEATURE_TWINS] = &twins_feature,       [FEATURE_TRACKING] = &tracking_feature,
};

/* Each layer moves the loader's link on, so a second attempt has to put it back. */
static VkResult create_below(const Device *device, const VkLayerDeviceLink *link,
                             const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkDevice *handle) {
    VkLayerDeviceCreateInfo *loader = chain_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    loader->u.pLayerInfo = link->pNext;
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");
    return create(device->physical_device, info, allocator, handle);
}

/* Leaves `info` as the driver took it: with what the layer adds, or else as it was. */
static VkResult create_amended(Device *device, const VkLayerDeviceLink *link,
                               VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
                               VkDevice *handle, Scratch *scratch) {
    VkDeviceCreateInfo amended = *info;
    bool adds_replicate = replicate_amend_device(device, &amended, scratch);
    if (!adds_replicate)
        amended = *info;
    bool adds_addresses = addresses_amend_device(device, &amended, scratch);
    bool adds_cache_control = cache_control_amend_device(device, &amended, scratch);
    if ((adds_replicate || adds_addresses || adds_cache_control) &&
        create_below(device, link, &amended, allocator, handle) == VK_SUCCESS) {
        *info = amended;
        return VK_SUCCESS;
    }
    VkResult result = create_below(device, link, info, allocator, handle);
    if (adds_replicate && result == VK_SUCCESS)
        replicate_decline(device, "the driver refused to enable it");
    return result;
}

/* The loader does not tell a layer the names of the others, but each link leads into a library. */
static bool leads_to_fossilize(const VkLayerDeviceLink *link) {
    bool found = false;
    for (; link && !found; link = link->pNext) {
        char *path = os_library_path((OsFunction)link->pfnNextGetDeviceProcAddr);
        found = path && (strstr(os_file_name(path), "fossilize") ||
                         strstr(os_file_name(path), "Fossilize"));
        free(path);
    }
    return found;
}

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical_device,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle) {
    VkLayerDeviceCreateInfo *loader = chain_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    Instance *instance = instance_of(physical_device);
    if (!loader || !instance)
        return VK_ERROR_INITIALIZATION_FAILED;
    Device *device = registry_claim(&device_registry);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->physical_device = physical_device;
    device->instance = instance;
    instance->next.GetPhysicalDeviceProperties(physical_device, &device->properties);

    const VkLayerDeviceLink *link = loader->u.pLayerInfo;
    device->has_recorder_below = instance->active && leads_to_fossilize(link);
    Scratch scratch = {0};
    VkDeviceCreateInfo taken = *info;
    VkResult result = create_amended(device, link, &taken, allocator, handle, &scratch);
    if (result != VK_SUCCESS) {
        scratch_free(&scratch);
        registry_release(&device_registry, device);
        return result;
    }
    device->handle = *handle;
    device->options = options_for_device(device, &taken);
    commands_load(&device->next, *handle, link->pfnNextGetDeviceProcAddr);
    if (instance->next.SetDebugUtilsObjectNameEXT)
        device->next.SetDebugUtilsObjectNameEXT = instance->next.SetDebugUtilsObjectNameEXT;
    device_start(device, features, instance->active ? FEATURE_COUNT : 0, &taken);
    scratch_free(&scratch);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle,
                                                 const VkAllocationCallbacks *allocator) {
    if (!handle)
        return;
    Device *device = device_of(handle);
    device_stop(device);
    PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    registry_release(&device_registry, device);
    destroy(handle, allocator);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_proc_address(VkDevice handle, const char *name) {
    static const Hook hooks[] = {
        HOOK(GetDeviceProcAddr, device_proc_address),
        HOOK(DestroyDevice, destroy_device),
        {0},
    };
    Device *device = handle ? registry_find(&device_registry, handle) : NULL;
    PFN_vkVoidFunction next = device ? device->next.GetDeviceProcAddr(handle, name) : NULL;
    if (!next)
        return NULL;
    PFN_vkVoidFunction hook = hook_named(hooks, name);
    if (hook)
        return hook;
    hook = commands_get(&device->hooked, name);
    if (hook != commands_get(&device->next, name))
        return hook;
    TELL_FEATURES(device, command_passed_by, name);
    return next;
}
