/* Render passes and traces. A GPU overlaps the draws of a pass, and a tiling one runs them tile
 * by tile, so only the whole pass has a time. Draws just tell which pipelines share it. */
#include "layer/profile/tracker.h"

static CommandBuffer *find(VkCommandBuffer handle) {
    return command_buffer_of(device_of(handle), handle);
}

/* No command may stand between the parts of a suspended pass, so one span covers them all. */
static void begin_pass(CommandBuffer *buffer, VkRenderingFlags flags) {
    if (!buffer)
        return;
    buffer->timeline.device->tracker->timer.has_graphics = true;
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

static void end_pass(CommandBuffer *buffer) {
    if (!buffer)
        return;
    buffer->is_in_render_pass = false;
    if (!buffer->is_suspending)
        timeline_close(&buffer->timeline, (Span){.unit = UNIT_RENDER_PASS});
}

static void note_draw(CommandBuffer *buffer) {
    if (!buffer || buffer->bound.has_drawn)
        return;
    buffer->bound.has_drawn = true;
    for (size_t i = 0; i < GRAPHICS_SLOT_COUNT; i++)
        if (buffer->bound.graphics[i])
            timeline_add_pipeline(&buffer->timeline, buffer->bound.graphics[i]);
}

static void begin_trace(CommandBuffer *buffer) {
    if (buffer && timeline_open(&buffer->timeline))
        timeline_add_pipeline(&buffer->timeline, buffer->bound.ray_tracing);
}

static void end_trace(CommandBuffer *buffer) {
    if (buffer)
        timeline_close(&buffer->timeline, (Span){.unit = UNIT_TRACE});
}

/* Defines hook_NAME, whose parameters after the command buffer have the given types and are
 * called a, b, c and so on. `before` and `after` may use them, and `buffer`. */
#define WRAP(name, count, types, before, after)                                                    \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkCommandBuffer handle TYPED_##count types) {    \
        CommandBuffer *buffer = find(handle);                                                      \
        before;                                                                                    \
        device_of(handle)->next.name(handle NAMES_##count);                                        \
        after;                                                                                     \
    }
#define BEGIN(name, count, types, flags) WRAP(name, count, types, begin_pass(buffer, flags), )
#define END(name, count, types) WRAP(name, count, types, , end_pass(buffer))
#define DRAW(name, count, types) WRAP(name, count, types, note_draw(buffer), )
#define TRACE(name, count, types) WRAP(name, count, types, begin_trace(buffer), end_trace(buffer))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define TYPED_0()
#define TYPED_1(A) , A a
#define TYPED_2(A, B) TYPED_1(A), B b
#define TYPED_3(A, B, C) TYPED_2(A, B), C c
#define TYPED_4(A, B, C, D) TYPED_3(A, B, C), D d
#define TYPED_5(A, B, C, D, E) TYPED_4(A, B, C, D), E e
#define TYPED_6(A, B, C, D, E, F) TYPED_5(A, B, C, D, E), F f
#define TYPED_7(A, B, C, D, E, F, G) TYPED_6(A, B, C, D, E, F), G g
/* NOLINTEND(bugprone-macro-parentheses) */
#define NAMES_0
#define NAMES_1 , a
#define NAMES_2 , a, b
#define NAMES_3 , a, b, c
#define NAMES_4 , a, b, c, d
#define NAMES_5 , a, b, c, d, e
#define NAMES_6 , a, b, c, d, e, f
#define NAMES_7 , a, b, c, d, e, f, g

typedef const VkStridedDeviceAddressRegionKHR *Table;
#define INDIRECT (VkBuffer, VkDeviceSize, uint32_t, uint32_t)
#define INDIRECT_COUNT (VkBuffer, VkDeviceSize, VkBuffer, VkDeviceSize, uint32_t, uint32_t)

BEGIN(CmdBeginRenderPass, 2, (const VkRenderPassBeginInfo *, VkSubpassContents), 0)
BEGIN(CmdBeginRenderPass2, 2, (const VkRenderPassBeginInfo *, const VkSubpassBeginInfo *), 0)
BEGIN(CmdBeginRendering, 1, (const VkRenderingInfo *), a->flags)
END(CmdEndRenderPass, 0, ())
END(CmdEndRenderPass2, 1, (const VkSubpassEndInfo *))
END(CmdEndRendering, 0, ())
END(CmdEndRendering2KHR, 1, (const VkRenderingEndInfoKHR *))
DRAW(CmdDraw, 4, (uint32_t, uint32_t, uint32_t, uint32_t))
DRAW(CmdDrawIndexed, 5, (uint32_t, uint32_t, uint32_t, int32_t, uint32_t))
DRAW(CmdDrawIndirect, 4, INDIRECT)
DRAW(CmdDrawIndexedIndirect, 4, INDIRECT)
DRAW(CmdDrawIndirectCount, 6, INDIRECT_COUNT)
DRAW(CmdDrawIndexedIndirectCount, 6, INDIRECT_COUNT)
DRAW(CmdDrawIndirectByteCountEXT, 6,
     (uint32_t, uint32_t, VkBuffer, VkDeviceSize, uint32_t, uint32_t))
DRAW(CmdDrawMultiEXT, 5, (uint32_t, const VkMultiDrawInfoEXT *, uint32_t, uint32_t, uint32_t))
DRAW(CmdDrawMultiIndexedEXT, 6,
     (uint32_t, const VkMultiDrawIndexedInfoEXT *, uint32_t, uint32_t, uint32_t, const int32_t *))
DRAW(CmdDrawMeshTasksEXT, 3, (uint32_t, uint32_t, uint32_t))
DRAW(CmdDrawMeshTasksIndirectEXT, 4, INDIRECT)
DRAW(CmdDrawMeshTasksIndirectCountEXT, 6, INDIRECT_COUNT)
DRAW(CmdDrawMeshTasksNV, 2, (uint32_t, uint32_t))
DRAW(CmdDrawMeshTasksIndirectNV, 4, INDIRECT)
DRAW(CmdDrawMeshTasksIndirectCountNV, 6, INDIRECT_COUNT)
TRACE(CmdTraceRaysKHR, 7, (Table, Table, Table, Table, uint32_t, uint32_t, uint32_t))
TRACE(CmdTraceRaysIndirectKHR, 5, (Table, Table, Table, Table, VkDeviceAddress))
TRACE(CmdTraceRaysIndirect2KHR, 1, (VkDeviceAddress))

static bool start(Device *device, const VkDeviceCreateInfo *info) {
    return device_has_tracker(device, info) && device->profile;
}

#define WRAPPED(name) HOOK(name, hook_##name)
#define ALIAS(name, suffix) HOOK(name##suffix, hook_##name)
static const Hook hooks[] = {
    WRAPPED(CmdBeginRenderPass),
    WRAPPED(CmdBeginRenderPass2),
    ALIAS(CmdBeginRenderPass2, KHR),
    WRAPPED(CmdBeginRendering),
    ALIAS(CmdBeginRendering, KHR),
    WRAPPED(CmdEndRenderPass),
    WRAPPED(CmdEndRenderPass2),
    ALIAS(CmdEndRenderPass2, KHR),
    WRAPPED(CmdEndRendering),
    ALIAS(CmdEndRendering, KHR),
    WRAPPED(CmdEndRendering2KHR),
    HOOK(CmdEndRendering2EXT, hook_CmdEndRendering2KHR),
    WRAPPED(CmdDraw),
    WRAPPED(CmdDrawIndexed),
    WRAPPED(CmdDrawIndirect),
    WRAPPED(CmdDrawIndexedIndirect),
    WRAPPED(CmdDrawIndirectCount),
    ALIAS(CmdDrawIndirectCount, KHR),
    ALIAS(CmdDrawIndirectCount, AMD),
    WRAPPED(CmdDrawIndexedIndirectCount),
    ALIAS(CmdDrawIndexedIndirectCount, KHR),
    ALIAS(CmdDrawIndexedIndirectCount, AMD),
    WRAPPED(CmdDrawIndirectByteCountEXT),
    WRAPPED(CmdDrawMultiEXT),
    WRAPPED(CmdDrawMultiIndexedEXT),
    WRAPPED(CmdDrawMeshTasksEXT),
    WRAPPED(CmdDrawMeshTasksIndirectEXT),
    WRAPPED(CmdDrawMeshTasksIndirectCountEXT),
    WRAPPED(CmdDrawMeshTasksNV),
    WRAPPED(CmdDrawMeshTasksIndirectNV),
    WRAPPED(CmdDrawMeshTasksIndirectCountNV),
    WRAPPED(CmdTraceRaysKHR),
    WRAPPED(CmdTraceRaysIndirectKHR),
    WRAPPED(CmdTraceRaysIndirect2KHR),
    {0},
};

const Feature drawing_feature = {
    .start = start,
    .hooks = hooks,
};
