#include "layer/profile/tracker.h"

#include "layer/adaptive/adaptive.h"
#include "layer/batch.h"
#include "layer/chain.h"
#include "layer/profile/pipeline_record.h"

#include <stdlib.h>

static void release_pipeline(void *state) {
    TrackedPipeline *pipeline = state;
    adaptive_detach(pipeline->adaptive);
    free(pipeline->stages);
}

static void track_pipeline(Device *device, const PipelineRecord *record) {
    static _Atomic uint64_t last_id;
    TrackedPipeline pipeline = {.id = ++last_id};
    if (device->profile)
        profile_pipeline(device, record, &pipeline);
    if (device->adaptive)
        pipeline.adaptive = adaptive_attach(device, record, pipeline.id);
    Tracker *tracker = device->tracker;
    for (uint32_t i = 0; i < record->stage_count; i++)
        if (record->stages[i].stage != VK_SHADER_STAGE_COMPUTE_BIT)
            tracker->timer.has_graphics = true;
    Lookup *objects =
        record->kind == PIPELINE_SHADER_OBJECT ? &tracker->shaders : &tracker->pipelines;
    if (!lookup_add(objects, record->handle, &pipeline))
        release_pipeline(&pipeline);
}

/* Comes first: another thread may get the same handle as soon as the driver has it back. */
static void forget_pipeline(Device *device, Lookup *objects, uint64_t handle) {
    TrackedPipeline pipeline;
    if (!lookup_remove(objects, handle, &pipeline))
        return;
    if (pipeline.adaptive)
        timelines_collect(device);
    release_pipeline(&pipeline);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline(VkDevice handle, VkPipeline pipeline,
                                                   const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget_pipeline(device, &device->tracker->pipelines, HANDLE_BITS(pipeline));
    device->next.DestroyPipeline(handle, pipeline, allocator);
}

static VKAPI_ATTR void VKAPI_CALL destroy_shader(VkDevice handle, VkShaderEXT shader,
                                                 const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget_pipeline(device, &device->tracker->shaders, HANDLE_BITS(shader));
    device->next.DestroyShaderEXT(handle, shader, allocator);
}

static void read_queue_families(const Device *device, const VkDeviceCreateInfo *info) {
    /* The members of a group each have their own clock, and would write to one buffer. */
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (group && group->physicalDeviceCount > 1) {
        log_line(&device->instance->log, LOG_SUMMARY, "not timed: a group of devices");
        return;
    }
    QueueFamily *families = device->tracker->families;
    VkQueueFamilyProperties properties[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    device->instance->next.GetPhysicalDeviceQueueFamilyProperties(device->physical_device, &count,
                                                                  properties);
    for (uint32_t i = 0; i < count; i++)
        families[i].timestamp_bits = properties[i].timestampValidBits;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[i];
        if (queues->queueFamilyIndex < count)
            families[queues->queueFamilyIndex].queue_count += queues->queueCount;
    }
}

static void load_commands(Device *device) {
    PFN_vkVoidFunction found;
#define LOAD_AS(name, alias)                                                                       \
    found = device->next.GetDeviceProcAddr(device->handle, "vk" #alias);                           \
    device->next.name = found ? (PFN_vk##name)found : device->next.name;
#define LOAD(name) LOAD_AS(name, name)
    TRACKER_COMMANDS(LOAD)
    TRACKER_ALIASES(LOAD_AS)
#undef LOAD
#undef LOAD_AS
}

static bool start(Device *device, const VkDeviceCreateInfo *info) {
    Tracker *tracker = device->profile || device->adaptive ? calloc(1, sizeof *tracker) : NULL;
    if (!tracker)
        return false;
    device->tracker = tracker;
    load_commands(device);
    lookup_init(&tracker->pipelines, sizeof(TrackedPipeline));
    lookup_init(&tracker->shaders, sizeof(TrackedPipeline));
    VkPhysicalDeviceProperties properties;
    device->instance->next.GetPhysicalDeviceProperties(device->physical_device, &properties);
    tracker->timer = (Timer){.period = properties.limits.timestampPeriod,
                             .is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                             .queries.lock = OS_MUTEX_INIT,
                             .lock = OS_MUTEX_INIT};
    read_queue_families(device, info);
    return true;
}

static void stop(Device *device) {
    Tracker *tracker = device->tracker;
    lookup_free(&tracker->pipelines, release_pipeline);
    lookup_free(&tracker->shaders, release_pipeline);
    queries_free(device, &tracker->timer.queries);
    free(tracker);
}

bool device_has_tracker(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    return device->tracker;
}

static const Hook hooks[] = {
    HOOK(DestroyPipeline, destroy_pipeline),
    HOOK(DestroyShaderEXT, destroy_shader),
    {0},
};

const Feature tracker_feature = {
    .start = start,
    .stop = stop,
    .at_exit = timelines_collect,
    .hooks = hooks,
    .pipeline_created = track_pipeline,
    .object_named = profile_name,
};
