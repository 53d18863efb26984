/* The life of an instance. */
#include "layer/instance.h"

#include "layer/chain.h"
#include "layer/device.h"
#include "layer/identity.h"
#include "layer/profile/profile.h"
#include "layer/registry.h"
#include "layer/replicate.h"

#include <string.h>

static Instance first_instances[REGISTRY_BLOCK_SIZE];
static Registry instances = {.items = (char *)first_instances, .item_size = sizeof(Instance)};

Instance *instance_of(const void *handle) {
    return registry_find(&instances, handle);
}

static void load_commands(Instance *instance) {
#define LOAD(name)                                                                                 \
    instance->next.name =                                                                          \
        (PFN_vk##name)instance->next.GetInstanceProcAddr(instance->handle, "vk" #name);
    INSTANCE_COMMANDS(LOAD)
#undef LOAD
}

static void release_instance(Instance *instance) {
    settings_free(&instance->settings);
    registry_release(&instances, instance);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *handle) {
    VkLayerInstanceCreateInfo *loader = chain_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    if (!loader)
        return VK_ERROR_INITIALIZATION_FAILED;
    Instance *instance = registry_claim(&instances);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->next.GetInstanceProcAddr = loader->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    loader->u.pLayerInfo = loader->u.pLayerInfo->pNext;
    instance_configure(instance, info);
    instance->fingerprint = identity_fingerprint(instance);

    Scratch scratch = {0};
    VkInstanceCreateInfo amended = *info;
    replicate_amend_instance(instance, &amended, &scratch);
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
    profile_process(instance);
    registry_publish(&instances, instance, *handle);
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

PFN_vkVoidFunction hook_named(const Hook *hooks, const char *name) {
    for (const Hook *hook = hooks; hook && hook->name; hook++)
        if (strcmp(hook->name, name) == 0)
            return hook->function;
    return NULL;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_proc_address(VkInstance handle,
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
        return (PFN_vkVoidFunction)device_name_object;
    hook = next && instance->fingerprint ? hook_named(identity_instance_hooks, name) : NULL;
    return hook ? hook : next;
}
