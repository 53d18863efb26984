/* What the layer keeps for a VkDevice, and how a feature joins in. */
#ifndef HONE_LAYER_BASE_DEVICE_H
#define HONE_LAYER_BASE_DEVICE_H

#include "layer/base/instance.h"

typedef struct Batch Batch;
typedef struct Device Device;
typedef struct Observer Observer;
typedef struct PipelineRecord PipelineRecord;
typedef struct Request Request;
typedef struct Shader Shader;
typedef struct Source Source;

/* One concern of the layer. To add one, give it an id and list it in loader/devices.c. Every member
 * but `start` may be NULL, and none that takes a device is called unless the feature started. */
typedef struct Feature {
    /* Before an active instance is created. Returns the feature's state for it, or NULL. */
    void *(*configure)(Instance *instance);
    void (*release)(const Instance *instance); /* if there is such a state */
    void (*instance_created)(const Instance *instance);
    /* Returns the feature's state, having added its hooks to `device->hooked`; or NULL to stay out
     * of this device. */
    void *(*start)(Device *device, const VkDeviceCreateInfo *info);
    /* Before the device is destroyed, in the reverse order of starting. */
    void (*stop)(Device *device);
    /* The device or the process is ending, and no feature has stopped yet. Other threads may still
     * be running, the driver may be gone, and `stop` or another such call may yet follow. */
    void (*at_exit)(Device *device);
    /* The next link has a command that was asked for, and that no feature hooks. */
    void (*command_passed_by)(Device *device, const char *name);

    /* Whether pipelines may ask for more than the usual rewrite of the shader with this hash. */
    bool (*needs_code)(const Device *device, uint64_t hash);
    /* A reference to code that a stage is to get in place of the answer to `request`; or NULL. */
    Shader *(*refine)(Device *device, const Request *request, VkShaderStageFlagBits stage);

    /* Whether sides are to take turns on this device. It is asked once. */
    bool (*wants_twins)(const Device *device);
    /* As `refine`, for the stage's twin, which is side B. NULL makes both sides the same. */
    Shader *(*refine_twin)(Device *device, const Request *request, VkShaderStageFlagBits stage);

    /* On the creating thread, before the application gets the handle. */
    void (*module_created)(Device *device, const Source *source, uint64_t hone_ns,
                           uint64_t driver_ns);
    void (*batch_created)(Device *device, Batch *batch); /* and then each of its pipelines */
    void (*pipeline_created)(Device *device, const PipelineRecord *record);

    const Observer *observer; /* to follow command buffers */
} Feature;

struct Device {
    VkDevice handle;
    VkPhysicalDevice physical_device;
    VkPhysicalDeviceProperties properties;
    const Instance *instance;
    HoneOptions options;
    bool has_recorder_below; /* Fossilize, which stores the pipelines that it sees for Steam */
    uint32_t process_id;

    const Feature *started[FEATURE_COUNT + 1]; /* then NULL */
    void *states[FEATURE_COUNT];

    /* Features stack as layers do, so any number of them can hook one command. */
    DeviceCommands hooked;                /* what the application gets */
    DeviceCommands onward[FEATURE_COUNT]; /* where each feature's hooks pass a call on */
    DeviceCommands next;                  /* the next link, for the layer's own calls */
};

extern Registry device_registry;

/* For a VkDevice, a VkQueue or a VkCommandBuffer. Takes no lock. */
static inline Device *device_of(const void *handle) {
    Device *device = registry_find(&device_registry, handle);
    if (!device)
        OS_UNREACHABLE(); /* a hook is only handed out for a device that is registered */
    return device;
}

#define TELL_FEATURES(device, event, ...)                                                          \
    for (const Feature *const *told = (device)->started; *told; told++)                            \
        if ((*told)->event)                                                                        \
    (*told)->event(device, __VA_ARGS__)

/* Starts the features, which are indexed by id, and lets handles find the device. */
void device_start(Device *device, const Feature *const *features, size_t count,
                  const VkDeviceCreateInfo *info);
void device_stop(Device *device);

#endif
