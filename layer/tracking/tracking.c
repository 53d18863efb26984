#include "layer/tracking/tracking.h"

#include "layer/base/chain.h"
#include "layer/rewrite/batch.h"
#include "layer/tracking/hooks.h"

#include <stdlib.h>
#include <string.h>

bool is_tracking(const Device *device) {
    return tracker_of(device);
}

TrackedPipeline *tracked_pipeline(const Device *device, VkObjectType type, uint64_t handle) {
    Tracker *tracker = tracker_of(device);
    if (!tracker || (type != VK_OBJECT_TYPE_PIPELINE && type != VK_OBJECT_TYPE_SHADER_EXT))
        return NULL;
    return lookup_find(type == VK_OBJECT_TYPE_PIPELINE ? &tracker->pipelines : &tracker->shaders,
                       handle);
}

static void release_pipeline(void *state) {
    const TrackedPipeline *pipeline = state;
    TELL_OBSERVERS(pipeline->device, pipeline_destroyed, pipeline);
}

static void track_pipeline(Device *device, const PipelineRecord *record) {
    static _Atomic uint64_t last_id;
    TrackedPipeline pipeline = {device,
                                ++last_id,
                                record->handle,
                                .twin = record->twin ? record->twin->handle : 0,
                                .lacks_twin = record->lacks_twin,
                                .is_shader_object = record->info->kind == PIPELINE_SHADER_OBJECT};
    TELL_OBSERVERS(device, pipeline_created, &pipeline, record);
    Tracker *tracker = tracker_of(device);
    for (uint32_t i = 0; i < record->stage_count; i++)
        if (record->stages[i].choice.stage != VK_SHADER_STAGE_COMPUTE_BIT)
            tracker->timer.has_graphics = true;
    Lookup *objects = pipeline.is_shader_object ? &tracker->shaders : &tracker->pipelines;
    if (!lookup_add(objects, record->handle, &pipeline))
        release_pipeline(&pipeline);
}

static void collect(Device *device) {
    timer_collect(&tracker_of(device)->timer);
}

/* Comes first: another thread may get the same handle as soon as the driver has it back. */
static void forget_pipeline(Device *device, Lookup *objects, uint64_t handle) {
    TrackedPipeline pipeline;
    if (!lookup_remove(objects, handle, &pipeline))
        return;
    collect(device); /* while the observers still know it */
    release_pipeline(&pipeline);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline(VkDevice handle, VkPipeline pipeline,
                                                   const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget_pipeline(device, &tracker_of(device)->pipelines, HANDLE_BITS(pipeline));
    after_tracking(device)->DestroyPipeline(handle, pipeline, allocator);
}

static VKAPI_ATTR void VKAPI_CALL destroy_shader(VkDevice handle, VkShaderEXT shader,
                                                 const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget_pipeline(device, &tracker_of(device)->shaders, HANDLE_BITS(shader));
    after_tracking(device)->DestroyShaderEXT(handle, shader, allocator);
}

static void read_queue_families(const Device *device, const VkDeviceCreateInfo *info,
                                QueueFamily *families) {
    /* The members of a group each have their own clock, and would write to one buffer. */
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (group && group->physicalDeviceCount > 1) {
        log_line(&device->instance->log, LOG_SUMMARY, "not timed: a group of devices");
        return;
    }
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

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Commands that are newer than the layer can only be told by their names. */
static void notice_command(Device *device, const char *name) {
    bool hides_passes = starts_with(name, "vkCmdBeginRender") || starts_with(name, "vkCmdExecute");
    bool binds = starts_with(name, "vkCmdBindShaders") ||
                 (starts_with(name, "vkCmdBindPipeline") &&
                  strcmp(name, "vkCmdBindPipelineShaderGroupNV") != 0);
    if (!tracker_of(device)->times_work || !(hides_passes || binds))
        return;
    tracker_of(device)->may_miss_commands = true;
    log_warning(&device->instance->log, "nothing is timed: the layer cannot follow %s", name);
}

static bool is_observed(const Device *device) {
    for (const Feature *const *it = device->started; *it; it++)
        if ((*it)->observer)
            return true;
    return false;
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    static const Hook hooks[] = {
        HOOK(DestroyPipeline, destroy_pipeline),
        HOOK(DestroyShaderEXT, destroy_shader),
        {0},
    };
    Tracker *tracker = is_observed(device) ? calloc(1, sizeof *tracker) : NULL;
    if (!tracker)
        return NULL;
    for (const Feature *const *it = device->started; *it; it++) {
        const Observer *observer = (*it)->observer;
        if (observer && observer->work_timed)
            tracker->times_work = true;
        if (observer && observer->current_turn)
            tracker->current_turn = observer->current_turn;
    }
    lookup_init(&tracker->pipelines, sizeof(TrackedPipeline));
    lookup_init(&tracker->shaders, sizeof(TrackedPipeline));
    command_buffers_init(tracker);
    timer_init(&tracker->timer, device);
    read_queue_families(device, info, tracker->families);
    commands_hook(&device->hooked, hooks);
    if (tracker->times_work) {
        hook_command_buffers(device);
        hook_bindings(device);
        hook_actions(device);
    }
    return tracker;
}

static void stop(Device *device) {
    Tracker *tracker = tracker_of(device);
    command_buffers_free(tracker);
    lookup_free(&tracker->pipelines, release_pipeline);
    lookup_free(&tracker->shaders, release_pipeline);
    queries_free(device, &tracker->timer.queries);
    free(tracker);
}

const Feature tracking_feature = {
    .start = start,
    .stop = stop,
    .at_exit = collect,
    .command_passed_by = notice_command,
    .pipeline_created = track_pipeline,
};
