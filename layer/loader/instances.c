/* The life of an instance, and the function by which the loader finds the layer's others. */
#include "layer/base/amend.h"
#include "layer/base/chain.h"
#include "layer/loader/configure.h"
#include "layer/loader/devices.h"
#include "layer/rewrite/identity.h"
#include "layer/tuning/addresses.h"

#include <string.h>

static void load_commands(Instance *instance) {
#define LOAD(name)                                                                                 \
    instance->next.name =                                                                          \
        (PFN_vk##name)instance->next.GetInstanceProcAddr(instance->handle, "vk" #name);
    INSTANCE_COMMANDS(LOAD)
#undef LOAD
}

static void release_instance(Instance *instance) {
    for (FeatureId id = 0; id < FEATURE_COUNT; id++)
        if (instance->states[id])
            features[id]->release(instance);
    settings_free(&instance->settings);
    registry_release(&instance_registry, instance);
}

/* In Vulkan 1.0, the device extensions that the layer may add depend on this one. */
static void allow_device_features(const Instance *instance, VkInstanceCreateInfo *info,
                                  Scratch *scratch) {
    const VkApplicationInfo *application = info->pApplicationInfo;
    if (instance->fingerprint && (!application || application->apiVersion < VK_API_VERSION_1_1))
        add_name(&info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                 VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME, scratch);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *handle) {
    VkLayerInstanceCreateInfo *loader = chain_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    if (!loader)
        return VK_ERROR_INITIALIZATION_FAILED;
    Instance *instance = registry_claim(&instance_registry);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->next.GetInstanceProcAddr = loader->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    loader->u.pLayerInfo = loader->u.pLayerInfo->pNext;
    instance_configure(instance, info);
    for (FeatureId id = 0; instance->active && id < FEATURE_COUNT; id++)
        if (features[id]->configure)
            instance->states[id] = features[id]->configure(instance);
    instance->fingerprint = identity_fingerprint(instance);

    Scratch scratch = {0};
    VkInstanceCreateInfo amended = *info;
    addresses_amend_instance(instance, &amended, &scratch);
    allow_device_features(instance, &amended, &scratch);
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->next.GetInstanceProcAddr(NULL, "vkCreateInstance");
    VkResult result = create(&amended, allocator, handle);
    scratch_free(&scratch);
    if (result != VK_SUCCESS) {
        release_instance(instance);
        return result;
    }
    instance->handle = *handle;
    load_commands(instance);
    for (FeatureId id = 0; instance->active && id < FEATURE_COUNT; id++)
        if (features[id]->instance_created)
            features[id]->instance_created(instance);
    registry_publish(&instance_registry, instance, *handle);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle,
                                                   const VkAllocationCallbacks *allocator) {
    if (!handle)
        return;
    Instance *instance = instance_of(handle);
    PFN_vkDestroyInstance destroy = instance->next.DestroyInstance;
    release_instance(instance);
    destroy(handle, allocator);
}

/* It belongs to an instance extension, so the loader asks the instance for it. */
static VKAPI_ATTR VkResult VKAPI_CALL name_object(VkDevice handle,
                                                  const VkDebugUtilsObjectNameInfoEXT *info) {
    return device_of(handle)->hooked.SetDebugUtilsObjectNameEXT(handle, info);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_proc_address(VkInstance handle,
                                                                      const char *name) {
    static const Hook hooks[] = {
        HOOK(GetInstanceProcAddr, instance_proc_address),
        HOOK(GetDeviceProcAddr, device_proc_address),
        HOOK(CreateInstance, create_instance),
        HOOK(DestroyInstance, destroy_instance),
        HOOK(CreateDevice, device_create),
        {0},
    };
    PFN_vkVoidFunction hook = hook_named(hooks, name);
    Instance *instance = handle ? instance_of(handle) : NULL;
    if (hook || !instance)
        return hook;
    PFN_vkVoidFunction next = instance->next.GetInstanceProcAddr(handle, name);
    if (next && strcmp(name, "vkSetDebugUtilsObjectNameEXT") == 0)
        return (PFN_vkVoidFunction)name_object;
    hook = next && instance->fingerprint ? hook_named(identity_instance_hooks, name) : NULL;
    return hook ? hook : next;
}

VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    if (pVersionStruct->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_proc_address;
    pVersionStruct->pfnGetDeviceProcAddr = device_proc_address;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
