/* What the layer keeps for a VkDevice, and how a feature joins in. */
#ifndef HONE_LAYER_DEVICE_H
#define HONE_LAYER_DEVICE_H

#include "layer/handle_map.h"
#include "layer/instance.h"
#include "layer/registry.h"
#include "layer/sources.h"
#include "layer/summary.h"
#include "os/threads.h"

typedef struct Adaptive Adaptive;
typedef struct PipelineRecord PipelineRecord;
typedef struct Profile Profile;
typedef struct Tracker Tracker;

typedef struct Device {
    VkDevice handle;
    VkPhysicalDevice physical_device;
    const Instance *instance;
    DeviceCommands next;
    PFN_vkSetDeviceLoaderData set_loader_data; /* for dispatchable objects of the layer's own */
    uint32_t process_id;
    uint32_t started_features; /* bit i: the feature at index i in device.c */

    HoneOptions options;
    bool specializes, uses_identifiers;
    Totals totals;

    /* Each is NULL unless a setting needs it. */
    Profile *profile;
    Adaptive *adaptive;
    Tracker *tracker;

    OsMutex lock; /* guards the next three; never held while optimizing or calling down */
    SourceCache sources;
    HandleMap modules;  /* VkShaderModule to Module */
    HandleMap deferred; /* VkDeferredOperationKHR to Batch */
} Device;

/* One concern of the layer. To add one, define it in a file and list it in device.c. Every
 * member but `start` may be NULL, and none is called unless `start` returned true. */
typedef struct Feature {
    /* Whether the feature acts on this device, which has just been created. */
    bool (*start)(Device *device, const VkDeviceCreateInfo *info);
    /* Before the device is destroyed, in the reverse order of starting. */
    void (*stop)(Device *device);
    /* The process is ending with the device alive. Other threads may still be running, the
     * driver may be gone, and `stop` may yet follow. */
    void (*at_exit)(Device *device);

    /* Each is offered only if the next link has the command. A command has one hook. */
    const Hook *hooks;
    /* The next link has a command that was asked for, and that no feature hooks. */
    void (*command_passed_by)(Device *device, const char *name);

    /* On the creating thread, before the application gets the handle. */
    void (*pipeline_created)(Device *device, const PipelineRecord *record);
    void (*object_named)(Device *device, const VkDebugUtilsObjectNameInfoEXT *info);
} Feature;

extern Registry device_registry;

/* For a VkDevice, a VkQueue or a VkCommandBuffer. Takes no lock. */
static inline Device *device_of(const void *handle) {
    Device *device = registry_find(&device_registry, handle);
    if (!device)
        __builtin_unreachable(); /* a hook is only handed out for a device that is registered */
    return device;
}

/* Whether any setting gives the layer a reason to see this device's shaders. Fits `start`. */
bool device_watches_shaders(Device *device, const VkDeviceCreateInfo *info);

void device_announce_pipeline(Device *device, const PipelineRecord *record);

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical_device,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle);
/* It belongs to an instance extension, so the loader asks the instance for it. */
VKAPI_ATTR VkResult VKAPI_CALL device_name_object(VkDevice handle,
                                                  const VkDebugUtilsObjectNameInfoEXT *info);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_proc_address(VkDevice handle, const char *name);

#endif
