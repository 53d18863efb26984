/* Render passes, draws, dispatches and traces. The wrapper that is generated for each such command
 * passes it on between a begin_ and an end_ function of this file. */
#include "layer/tracking/hooks.h"

typedef struct Action {
    const DeviceCommands *onward;
    Device *device;
    CommandBuffer *buffer; /* may be NULL */
    bool is_timed;
    uint64_t shape;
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
    tracker_of(action->device)->timer.has_graphics = true;
    buffer->is_in_render_pass = true;
    buffer->is_suspending = flags & VK_RENDERING_SUSPENDING_BIT;
    buffer->has_suspended |= buffer->is_suspending;
    buffer->bound.has_drawn = false;
    if (flags & VK_RENDERING_RESUMING_BIT)
        return;
    if (buffer->is_suspending)
        timeline_publish(&buffer->timeline);
    timeline_open(&buffer->timeline);
}

static void end_pass_finish(const Action *action) {
    CommandBuffer *buffer = action->buffer;
    if (!buffer)
        return;
    buffer->is_in_render_pass = false;
    if (!buffer->is_suspending)
        timeline_close(&buffer->timeline, UNIT_RENDER_PASS, 0);
}

/* Draws just tell which pipelines share the pass. */
static void begin_draw(Action *action, VkCommandBuffer handle) {
    CommandBuffer *buffer = begin(action, handle);
    if (!buffer || buffer->bound.has_drawn)
        return;
    buffer->bound.has_drawn = true;
    for (size_t i = 0; i < GRAPHICS_SLOT_COUNT; i++)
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
        timeline_close(&action->buffer->timeline, UNIT_TRACE, 0);
}

static void begin_dispatch(Action *action, VkCommandBuffer handle, uint64_t shape) {
    CommandBuffer *buffer = begin(action, handle);
    if (!buffer || !buffer->bound.compute)
        return;
    action->shape = shape;
    /* Tile shading allows a dispatch in a render pass, whose time it then belongs to. */
    if (!buffer->is_in_render_pass)
        action->is_timed = timeline_open(&buffer->timeline);
    timeline_add_pipeline(&buffer->timeline, buffer->bound.compute);
}

static void end_dispatch(const Action *action) {
    if (action->is_timed)
        timeline_close(&action->buffer->timeline, UNIT_DISPATCH, action->shape);
}

static uint64_t add_to_shape(uint64_t shape, uint64_t part) {
    return shape * 0x9e3779b97f4a7c15u + part;
}

#define begin_pass_finish begin
#define end_pass_start (void)
#define end_draw (void)
#include "actions.inc"

void hook_actions(Device *device) {
    commands_hook(&device->hooked, pass_start_hooks);
    commands_hook(&device->hooked, pass_finish_hooks);
    commands_hook(&device->hooked, dispatch_hooks);
    commands_hook(&device->hooked, draw_hooks);
    commands_hook(&device->hooked, trace_hooks);
}
