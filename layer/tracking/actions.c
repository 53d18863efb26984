/* Render passes, draws, dispatches and traces. The wrapper that is generated for each such command
 * passes it on between a begin_ and an end_ function of this file. */
#include "layer/tracking/hooks.h"

typedef struct Action {
    const DeviceCommands *onward;
    Device *device;
    CommandBuffer *buffer; /* may be NULL */
    bool is_timed;
    uint64_t shape;
    Choice choice;
} Action;

static inline CommandBuffer *begin(Action *action, VkCommandBuffer handle) {
    Device *device = device_of(handle);
    *action = (Action){after_tracking(device), device, .buffer = command_buffer_of(device, handle)};
    return action->buffer;
}

/* A GPU overlaps the draws of a pass, and a tiling one runs them tile by tile, so only the whole
 * pass has a time. No command may stand between the parts of a suspended pass, so one span covers
 * them all, and earlier spans are published before it. */
static void begin_pass_start(Action *action, VkCommandBuffer handle, VkRenderingFlags flags) {
    CommandBuffer *buffer = begin(action, handle);
    if (!buffer)
        return;
    Tracker *tracker = tracker_of(action->device);
    tracker->timer.has_graphics = true;
    buffer->is_in_render_pass = true;
    buffer->is_suspending = flags & VK_RENDERING_SUSPENDING_BIT;
    buffer->has_suspended |= buffer->is_suspending;
    buffer->bound.has_drawn = false;
    if (flags & VK_RENDERING_RESUMING_BIT)
        return;
    if (buffer->is_suspending)
        timeline_publish(&buffer->timeline);
    if (tracker->times_everything)
        timeline_open(&buffer->timeline);
}

static void end_pass_finish(const Action *action) {
    CommandBuffer *buffer = action->buffer;
    if (!buffer)
        return;
    buffer->is_in_render_pass = false;
    if (!buffer->is_suspending)
        timeline_close(&buffer->timeline, (Work){.unit = UNIT_RENDER_PASS}, NULL);
}

/* Draws just tell which pipelines share the pass. */
static void begin_draw(Action *action, VkCommandBuffer handle) {
    CommandBuffer *buffer = begin(action, handle);
    if (!buffer || buffer->bound.has_drawn)
        return;
    buffer->bound.has_drawn = true;
    for (size_t i = 0; i < GRAPHICS_SLOT_COUNT; i++)
        if (buffer->bound.graphics[i])
            timeline_add_pipeline(&buffer->timeline, buffer->bound.graphics[i]);
}

static void begin_trace(Action *action, VkCommandBuffer handle) {
    CommandBuffer *buffer = begin(action, handle);
    action->is_timed = buffer && timeline_open(&buffer->timeline);
    if (action->is_timed)
        timeline_add_pipeline(&buffer->timeline, buffer->bound.ray_tracing);
}

static void end_trace(const Action *action) {
    if (action->is_timed)
        timeline_close(&action->buffer->timeline, (Work){.unit = UNIT_TRACE}, NULL);
}

static Choice choose(const Device *device, CommandBuffer *buffer) {
    Dispatch dispatch = {buffer->bound.compute, &buffer->bound.pushed, buffer->timeline.can_open,
                         buffer->probe_count};
    Choice choice = {0};
    for (const Feature *const *it = device->started; *it && !choice.stand_in && !choice.probe; it++)
        if ((*it)->observer && (*it)->observer->choose)
            choice = (*it)->observer->choose(&dispatch);
    buffer->probe_count += choice.probe != NULL;
    return choice;
}

static void bind_compute(const Action *action, uint64_t code) {
    const DeviceCommands *next = &action->device->next;
    VkCommandBuffer commands = action->buffer->timeline.commands;
    if (action->buffer->bound.compute->is_shader_object)
        next->CmdBindShadersEXT(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT},
                                &(VkShaderEXT){HANDLE_FROM_BITS(VkShaderEXT, code)});
    else
        next->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              HANDLE_FROM_BITS(VkPipeline, code));
}

/* A stand-in is bound for its dispatch alone, and outside render passes. So the binds are always
 * allowed, and no other command or inheriting buffer can meet it. They count in its time. */
static void begin_dispatch(Action *action, VkCommandBuffer handle, uint64_t shape) {
    CommandBuffer *buffer = begin(action, handle);
    if (!buffer || !buffer->bound.compute)
        return;
    const Tracker *tracker = tracker_of(action->device);
    action->shape = shape;
    /* Tile shading allows a dispatch in a render pass, whose time it then belongs to. */
    if (!buffer->is_in_render_pass) {
        if (!tracker->may_miss_state)
            action->choice = choose(action->device, buffer);
        if (tracker->times_everything || action->choice.probe)
            action->is_timed = timeline_open(&buffer->timeline);
    }
    if (tracker->times_everything)
        timeline_add_pipeline(&buffer->timeline, buffer->bound.compute->id);
    if (action->choice.stand_in)
        bind_compute(action, action->choice.stand_in);
}

static void end_dispatch(const Action *action) {
    const Choice *choice = &action->choice;
    if (choice->stand_in)
        bind_compute(action, action->buffer->bound.compute->handle);
    if (action->is_timed)
        timeline_close(&action->buffer->timeline,
                       (Work){UNIT_DISPATCH, choice->variant, .shape = action->shape},
                       choice->probe);
    else if (choice->probe)
        choice->probe->release(choice->probe);
}

static uint64_t add_to_shape(uint64_t shape, uint64_t part) {
    return shape * 0x9e3779b97f4a7c15u + part;
}

#define begin_pass_finish begin
#define end_pass_start (void)
#define end_draw (void)
#include "actions.inc"

void hook_actions(Device *device, const Tracker *tracker) {
    commands_hook(&device->hooked, pass_start_hooks);
    commands_hook(&device->hooked, pass_finish_hooks);
    commands_hook(&device->hooked, dispatch_hooks);
    if (tracker->times_everything) {
        commands_hook(&device->hooked, draw_hooks);
        commands_hook(&device->hooked, trace_hooks);
    }
}
