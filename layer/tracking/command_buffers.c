/* Command buffers, from their pool to their submission, the wait for it and the present. */
#include "layer/base/array.h"
#include "layer/base/hash.h"
#include "layer/tracking/hooks.h"

typedef struct CommandPool {
    QueueFamily family;
    HandleMap buffers; /* each VkCommandBuffer, to itself */
} CommandPool;

static void release_buffer(void *state) {
    CommandBuffer *buffer = state;
    timeline_free(&buffer->timeline);
    free(buffer->secondaries);
}

static void forget_buffer(Device *device, VkCommandBuffer handle) {
    CommandBuffer *buffer = command_buffer_of(device, handle), removed;
    if (!buffer)
        return;
    timeline_reset(&buffer->timeline); /* while it is still at the address that the timer knows */
    if (lookup_remove(&tracker_of(device)->buffers, (uintptr_t)handle, &removed))
        release_buffer(&removed);
}

static void release_pool(void *state) {
    handle_map_free(&((CommandPool *)state)->buffers);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pool(VkDevice handle,
                                                  const VkCommandPoolCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkCommandPool *created) {
    Device *device = device_of(handle);
    VkResult result = after_tracking(device)->CreateCommandPool(handle, info, allocator, created);
    CommandPool pool = {0};
    bool allows_queries = !(info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT);
    if (allows_queries && info->queueFamilyIndex < MAX_QUEUE_FAMILIES)
        pool.family = tracker_of(device)->families[info->queueFamilyIndex];
    if (result == VK_SUCCESS)
        lookup_add(&tracker_of(device)->pools, HANDLE_BITS(*created), &pool);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice handle, VkCommandPool destroyed,
                                               const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    CommandPool pool;
    if (lookup_remove(&tracker_of(device)->pools, HANDLE_BITS(destroyed), &pool)) {
        for (size_t i = 0; i < pool.buffers.capacity; i++)
            if (pool.buffers.slots[i].value)
                forget_buffer(device, pool.buffers.slots[i].value);
        release_pool(&pool);
    }
    after_tracking(device)->DestroyCommandPool(handle, destroyed, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_buffers(VkDevice handle,
                                                       const VkCommandBufferAllocateInfo *info,
                                                       VkCommandBuffer *handles) {
    Device *device = device_of(handle);
    VkResult result = after_tracking(device)->AllocateCommandBuffers(handle, info, handles);
    CommandPool *pool = lookup_find(&tracker_of(device)->pools, HANDLE_BITS(info->commandPool));
    for (uint32_t i = 0; result == VK_SUCCESS && pool && i < info->commandBufferCount; i++) {
        CommandBuffer buffer = {
            .is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY,
            .has_several_queues = pool->family.queue_count > 1,
            .timeline = {&tracker_of(device)->timer, handles[i],
                         .valid_bits = pool->family.timestamp_bits},
        };
        if (handle_map_put(&pool->buffers, (uintptr_t)handles[i], handles[i]))
            lookup_add(&tracker_of(device)->buffers, (uintptr_t)handles[i], &buffer);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL free_buffers(VkDevice handle, VkCommandPool owner, uint32_t count,
                                               const VkCommandBuffer *handles) {
    Device *device = device_of(handle);
    CommandPool *pool = lookup_find(&tracker_of(device)->pools, HANDLE_BITS(owner));
    for (uint32_t i = 0; pool && i < count; i++)
        if (handle_map_take(&pool->buffers, (uintptr_t)handles[i]))
            forget_buffer(device, handles[i]);
    after_tracking(device)->FreeCommandBuffers(handle, owner, count, handles);
}

static void restart(Device *device, CommandBuffer *buffer, VkCommandBufferUsageFlags usage) {
    Timeline *timeline = &buffer->timeline;
    timeline_reset(timeline);
    timeline->is_simultaneous = usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    /* Two queues must not write one query at once. */
    bool may_race = timeline->is_simultaneous && buffer->has_several_queues;
    timeline->can_open =
        timeline->valid_bits > 0 && !may_race && !tracker_of(device)->may_miss_commands;
    if (may_race)
        log_warning(&device->instance->log,
                    "not timed: command buffers for simultaneous use on several queues");

    buffer->bound = (Bound){0};
    buffer->is_in_render_pass =
        buffer->is_secondary && (usage & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
    buffer->is_suspending = buffer->has_suspended = false;
    buffer->secondary_count = 0;
}

/* Every way to reset a command buffer leads here before it is used again. */
static VKAPI_ATTR VkResult VKAPI_CALL begin_buffer(VkCommandBuffer handle,
                                                   const VkCommandBufferBeginInfo *info) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (buffer)
        restart(device, buffer, info->flags);
    return after_tracking(device)->BeginCommandBuffer(handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL end_buffer(VkCommandBuffer handle) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (buffer)
        timeline_publish(&buffer->timeline);
    return after_tracking(device)->EndCommandBuffer(handle);
}

static void add_secondary(CommandBuffer *buffer, Timeline *timeline) {
    if (timeline->published_count > 0 &&
        ARRAY_RESERVE(buffer->secondaries, buffer->secondary_capacity, buffer->secondary_count + 1))
        buffer->secondaries[buffer->secondary_count++] = timeline;
}

static void prepare_to_execute(CommandBuffer *buffer, CommandBuffer *secondary) {
    if (buffer->is_in_render_pass) {
        if (secondary)
            timeline_merge_pipelines(&buffer->timeline, &secondary->timeline);
        return;
    }
    buffer->timeline.is_open = false; /* a suspended render pass ends out of its sight */
    if (!secondary || secondary->has_suspended) {
        timeline_publish(&buffer->timeline);
        buffer->has_suspended = true;
    }
    if (!secondary)
        return;
    add_secondary(buffer, &secondary->timeline);
    for (size_t i = 0; i < secondary->secondary_count; i++)
        add_secondary(buffer, secondary->secondaries[i]);
}

static VKAPI_ATTR void VKAPI_CALL execute_buffers(VkCommandBuffer handle, uint32_t count,
                                                  const VkCommandBuffer *secondaries) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (buffer) {
        for (uint32_t i = 0; i < count; i++)
            prepare_to_execute(buffer, command_buffer_of(device, secondaries[i]));
        /* Executing leaves all state undefined. */
        buffer->bound = (Bound){0};
    }
    after_tracking(device)->CmdExecuteCommands(handle, count, secondaries);
}

/* `signature` stays 0 as long as nothing is timed. */
static void submit_timeline(Timeline *timeline, uint64_t *signature) {
    if (timeline->published_count == 0)
        return;
    timeline_submit(timeline);
    size_t size = timeline->pipeline_count * sizeof *timeline->pipelines;
    *signature = hash_bytes(timeline->pipelines, size, *signature);
}

static void prepare_to_submit(Device *device, VkCommandBuffer handle, uint64_t *signature) {
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (!buffer)
        return;
    submit_timeline(&buffer->timeline, signature);
    for (size_t i = 0; i < buffer->secondary_count; i++)
        submit_timeline(buffer->secondaries[i], signature);
}

static VkResult collect_after(Device *device, VkResult result) {
    if (result == VK_SUCCESS)
        timer_collect(&tracker_of(device)->timer);
    return result;
}

static VkResult finish_submission(Device *device, uint64_t signature, VkResult result) {
    if (signature)
        TELL_OBSERVERS(device, work_submitted, device, signature);
    return collect_after(device, result);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *batches, VkFence fence) {
    Device *device = device_of(queue);
    uint64_t signature = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < batches[i].commandBufferCount; k++)
            prepare_to_submit(device, batches[i].pCommandBuffers[k], &signature);
    VkResult result = after_tracking(device)->QueueSubmit(queue, count, batches, fence);
    return finish_submission(device, signature, result);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit2(VkQueue queue, uint32_t count,
                                              const VkSubmitInfo2 *batches, VkFence fence) {
    Device *device = device_of(queue);
    uint64_t signature = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < batches[i].commandBufferInfoCount; k++)
            prepare_to_submit(device, batches[i].pCommandBufferInfos[k].commandBuffer, &signature);
    VkResult result = after_tracking(device)->QueueSubmit2(queue, count, batches, fence);
    return finish_submission(device, signature, result);
}

static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR *info) {
    Device *device = device_of(queue);
    VkResult result = after_tracking(device)->QueuePresentKHR(queue, info);
    Timer *timer = &tracker_of(device)->timer;
    timer_collect(timer);
    timer->frame++;
    TELL_OBSERVERS(device, frame_ended, device);
    return result;
}

#include "waits.inc"

static const Hook hooks[] = {
    HOOK(CreateCommandPool, create_pool),
    HOOK(DestroyCommandPool, destroy_pool),
    HOOK(AllocateCommandBuffers, allocate_buffers),
    HOOK(FreeCommandBuffers, free_buffers),
    HOOK(BeginCommandBuffer, begin_buffer),
    HOOK(EndCommandBuffer, end_buffer),
    HOOK(CmdExecuteCommands, execute_buffers),
    HOOK(QueueSubmit, submit),
    HOOK(QueueSubmit2, submit2),
    HOOK(QueuePresentKHR, present),
    {0},
};

void hook_command_buffers(Device *device) {
    commands_hook(&device->hooked, hooks);
    commands_hook(&device->hooked, wait_hooks);
}

void command_buffers_init(Tracker *tracker) {
    lookup_init(&tracker->pools, sizeof(CommandPool));
    lookup_init(&tracker->buffers, sizeof(CommandBuffer));
}

void command_buffers_free(Tracker *tracker) {
    lookup_free(&tracker->buffers, release_buffer);
    lookup_free(&tracker->pools, release_pool);
}
