/* Binds and dispatches, which both the profiler and adaptive specialization follow. */
#include "layer/profile/tracker.h"

#include <string.h>

static void note_pipeline(Bound *bound, VkPipelineBindPoint point, uint64_t id) {
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        bound->compute = id;
    } else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) {
        bound->ray_tracing = id;
    } else if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        memset(bound->graphics, 0, sizeof bound->graphics);
        bound->graphics[GRAPHICS_PIPELINE_SLOT] = id;
        bound->has_drawn = false;
    }
}

static VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline bound) {
    Device *device = device_of(handle);
    bool is_compute = point == VK_PIPELINE_BIND_POINT_COMPUTE;
    CommandBuffer *buffer =
        is_compute || device->profile ? command_buffer_of(device, handle) : NULL;
    if (buffer) {
        const TrackedPipeline *pipeline =
            lookup_find(&device->tracker->pipelines, HANDLE_BITS(bound));
        note_pipeline(&buffer->bound, point, pipeline ? pipeline->id : 0);
        if (is_compute && binding_bind(&buffer->binding, pipeline ? pipeline->adaptive : NULL))
            return;
    }
    device->next.CmdBindPipeline(handle, point, bound);
}

static void note_shader(CommandBuffer *buffer, VkShaderStageFlagBits stage,
                        const TrackedPipeline *shader) {
    uint64_t id = shader ? shader->id : 0;
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        buffer->bound.compute = id;
        buffer->binding.pipeline = shader ? shader->adaptive : NULL;
        buffer->binding.variant = NULL;
    } else if (stage != 0 && __builtin_ctz(stage) < GRAPHICS_SLOT_COUNT) {
        buffer->bound.graphics[GRAPHICS_PIPELINE_SLOT] = 0;
        buffer->bound.graphics[__builtin_ctz(stage)] = id;
        buffer->bound.has_drawn = false;
    }
}

static VKAPI_ATTR void VKAPI_CALL bind_shaders(VkCommandBuffer handle, uint32_t count,
                                               const VkShaderStageFlagBits *stages,
                                               const VkShaderEXT *shaders) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    for (uint32_t i = 0; buffer && i < count; i++) {
        const TrackedPipeline *shader =
            shaders ? lookup_find(&device->tracker->shaders, HANDLE_BITS(shaders[i])) : NULL;
        note_shader(buffer, stages[i], shader);
    }
    device->next.CmdBindShadersEXT(handle, count, stages, shaders);
}

typedef struct Dispatch {
    Device *device;
    Timeline *timeline; /* NULL unless the dispatch has a span of its own */
    Span span;
} Dispatch;

/* Dispatches of equal `shape` do a like amount of work. */
static inline void begin_dispatch(Dispatch *dispatch, VkCommandBuffer handle, uint64_t shape) {
    Device *device = device_of(handle);
    *dispatch = (Dispatch){device, .span.unit = UNIT_DISPATCH};
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (!buffer)
        return;
    if (buffer->binding.pipeline)
        dispatch->span.variant = binding_choose(buffer, shape, &dispatch->span.trial);
    if (!device->profile && !dispatch->span.trial.variant)
        return;
    /* Tile shading allows a dispatch in a render pass, whose time it then belongs to. */
    if (!buffer->is_in_render_pass && timeline_open(&buffer->timeline))
        dispatch->timeline = &buffer->timeline;
    else
        trial_release(dispatch->span.trial);
    timeline_add_pipeline(&buffer->timeline, buffer->bound.compute);
}

static void end_dispatch(const Dispatch *dispatch) {
    if (dispatch->timeline)
        timeline_close(dispatch->timeline, dispatch->span);
}

static uint64_t shape_of(uint32_t x, uint32_t y, uint32_t z) {
    return x ^ (uint64_t)y << 24 ^ (uint64_t)z << 44;
}

static VKAPI_ATTR void VKAPI_CALL dispatch_groups(VkCommandBuffer handle, uint32_t x, uint32_t y,
                                                  uint32_t z) {
    Dispatch dispatch;
    begin_dispatch(&dispatch, handle, shape_of(x, y, z));
    dispatch.device->next.CmdDispatch(handle, x, y, z);
    end_dispatch(&dispatch);
}

static VKAPI_ATTR void VKAPI_CALL dispatch_from_base(VkCommandBuffer handle, uint32_t base_x,
                                                     uint32_t base_y, uint32_t base_z, uint32_t x,
                                                     uint32_t y, uint32_t z) {
    Dispatch dispatch;
    begin_dispatch(&dispatch, handle, shape_of(x, y, z));
    dispatch.device->next.CmdDispatchBase(handle, base_x, base_y, base_z, x, y, z);
    end_dispatch(&dispatch);
}

static VKAPI_ATTR void VKAPI_CALL dispatch_indirect(VkCommandBuffer handle, VkBuffer counts,
                                                    VkDeviceSize offset) {
    Dispatch dispatch;
    begin_dispatch(&dispatch, handle, ~(HANDLE_BITS(counts) + (offset << 32)));
    dispatch.device->next.CmdDispatchIndirect(handle, counts, offset);
    end_dispatch(&dispatch);
}

static const Hook hooks[] = {
    HOOK(CmdBindPipeline, bind_pipeline),
    HOOK(CmdBindShadersEXT, bind_shaders),
    HOOK(CmdDispatch, dispatch_groups),
    HOOK(CmdDispatchBase, dispatch_from_base),
    HOOK(CmdDispatchBaseKHR, dispatch_from_base),
    HOOK(CmdDispatchIndirect, dispatch_indirect),
    {0},
};

const Feature dispatch_feature = {
    .start = device_has_tracker,
    .hooks = hooks,
};
