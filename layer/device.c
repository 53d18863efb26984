/* The life of a device, and the features that act on it. */
#include "layer/device.h"

#include "layer/adaptive/adaptive.h"
#include "layer/chain.h"
#include "layer/identity.h"
#include "layer/modules.h"
#include "layer/pipelines.h"
#include "layer/profile/tracker.h"
#include "layer/replicate.h"
#include "layer/variants.h"

static const Feature *const features[] = {
    &summary_feature,
    &modules_feature,
    &pipelines_feature,
    &identity_feature,
    /* These need those before them. */
    &profile_feature,
    &adaptive_feature,
    &tracker_feature,
    &command_buffer_feature,
    &dispatch_feature,
    &drawing_feature,
    &twins_feature,
    &binding_feature,
};

enum {
    FEATURE_COUNT = sizeof features / sizeof *features
};

static Device first_devices[REGISTRY_BLOCK_SIZE];
Registry device_registry = {.items = (char *)first_devices, .item_size = sizeof(Device)};

/* Keeps a device from being destroyed while the exit handler visits it. */
static OsMutex exit_lock = OS_MUTEX_INIT;

/* The process that last created a device. Its forks inherit locks in any state. */
static _Atomic uint32_t creating_process;

/* A feature that does nothing stands in for one that did not start. */
static const Feature *feature_at(const Device *device, size_t index) {
    static const Feature idle;
    return device->started_features >> index & 1 ? features[index] : &idle;
}

bool device_watches_shaders(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const Instance *instance = device->instance;
    return instance->fingerprint || instance->log.level != LOG_NONE ||
           settings_path(&instance->settings, SETTING_DUMP_DIR) ||
           settings_path(&instance->settings, SETTING_PROFILE) ||
           settings_flag(&instance->settings, SETTING_ADAPTIVE);
}

void device_announce_pipeline(Device *device, const PipelineRecord *record) {
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        if (feature_at(device, i)->pipeline_created)
            feature_at(device, i)->pipeline_created(device, record);
}

VKAPI_ATTR VkResult VKAPI_CALL device_name_object(VkDevice handle,
                                                  const VkDebugUtilsObjectNameInfoEXT *info) {
    Device *device = device_of(handle);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        if (feature_at(device, i)->object_named)
            feature_at(device, i)->object_named(device, info);
    return device->next.SetDebugUtilsObjectNameEXT(handle, info);
}

static void load_commands(Device *device) {
#define LOAD(name)                                                                                 \
    device->next.name = (PFN_vk##name)device->next.GetDeviceProcAddr(device->handle, "vk" #name);
    DEVICE_COMMANDS(LOAD)
#undef LOAD
    if (device->instance->next.SetDebugUtilsObjectNameEXT)
        device->next.SetDebugUtilsObjectNameEXT = device->instance->next.SetDebugUtilsObjectNameEXT;
}

static void start_features(Device *device, const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *identifiers = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    device->uses_identifiers = identifiers && identifiers->shaderModuleIdentifier;
    device->specializes = variants_are_allowed(device);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        device->started_features |= (uint32_t)features[i]->start(device, info) << i;
}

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

static VkResult create_with_replicate(Device *device, const VkLayerDeviceLink *link,
                                      const VkDeviceCreateInfo *info,
                                      const VkAllocationCallbacks *allocator, VkDevice *handle) {
    Scratch scratch = {0};
    VkDeviceCreateInfo amended = *info;
    VkResult result = VK_ERROR_FEATURE_NOT_PRESENT;
    bool is_amended = replicate_amend_device(device, &amended, &scratch);
    if (is_amended)
        result = create_below(device, link, &amended, allocator, handle);
    if (result != VK_SUCCESS) {
        amended = *info;
        result = create_below(device, link, info, allocator, handle);
        if (is_amended && result == VK_SUCCESS)
            replicate_decline(device, "the driver refused to enable it");
    }
    device->options = replicate_options(device->instance, &amended);
    scratch_free(&scratch);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical_device,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle) {
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *loader = chain_loader_info(info->pNext, type, VK_LAYER_LINK_INFO);
    VkLayerDeviceCreateInfo *data = chain_loader_info(info->pNext, type, VK_LOADER_DATA_CALLBACK);
    Instance *instance = instance_of(physical_device);
    if (!loader || !instance)
        return VK_ERROR_INITIALIZATION_FAILED;
    Device *device = registry_claim(&device_registry);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->physical_device = physical_device;
    device->instance = instance;
    device->next.GetDeviceProcAddr = loader->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    device->set_loader_data = data ? data->u.pfnSetDeviceLoaderData : NULL;
    device->process_id = os_process_id();
    creating_process = device->process_id;
    device->lock = (OsMutex)OS_MUTEX_INIT;

    VkResult result = create_with_replicate(device, loader->u.pLayerInfo, info, allocator, handle);
    if (result != VK_SUCCESS) {
        registry_release(&device_registry, device);
        return result;
    }
    device->handle = *handle;
    load_commands(device);
    if (instance->active)
        start_features(device, info);
    registry_publish(&device_registry, device, *handle);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle,
                                                 const VkAllocationCallbacks *allocator) {
    if (!handle)
        return;
    Device *device = device_of(handle);
    os_lock(&exit_lock);
    registry_publish(&device_registry, device, NULL);
    os_unlock(&exit_lock);
    for (size_t i = FEATURE_COUNT; i-- > 0;)
        if (feature_at(device, i)->stop)
            feature_at(device, i)->stop(device);
    PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    registry_release(&device_registry, device);
    destroy(handle, allocator);
}

static void tell_of_exit(void *item) {
    Device *device = item;
    for (size_t i = FEATURE_COUNT; i-- > 0;)
        if (feature_at(device, i)->at_exit && device->process_id == os_process_id())
            feature_at(device, i)->at_exit(device);
}

/* Frees nothing: the application may call Vulkan until its last instruction. */
__attribute__((destructor)) static void on_process_exit(void) {
    if (creating_process != os_process_id())
        return;
    os_lock(&exit_lock);
    registry_visit(&device_registry, tell_of_exit);
    os_unlock(&exit_lock);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_proc_address(VkDevice handle, const char *name) {
    static const Hook hooks[] = {
        HOOK(GetDeviceProcAddr, device_proc_address),
        HOOK(DestroyDevice, destroy_device),
        HOOK(SetDebugUtilsObjectNameEXT, device_name_object),
        {0},
    };
    Device *device = handle ? registry_find(&device_registry, handle) : NULL;
    PFN_vkVoidFunction next = device ? device->next.GetDeviceProcAddr(handle, name) : NULL;
    if (!next)
        return NULL;
    PFN_vkVoidFunction hook = hook_named(hooks, name);
    for (size_t i = 0; !hook && i < FEATURE_COUNT; i++)
        hook = hook_named(feature_at(device, i)->hooks, name);
    for (size_t i = 0; !hook && i < FEATURE_COUNT; i++)
        if (feature_at(device, i)->command_passed_by)
            feature_at(device, i)->command_passed_by(device, name);
    return hook ? hook : next;
}
