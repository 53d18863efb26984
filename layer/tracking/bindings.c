/* Follows what is bound, and binds the twins in a turn that calls for them. */
#include "layer/tracking/hooks.h"

#include <string.h>

enum {
    MAX_BOUND_STAGES = 32 /* each may be named once in a call */
};

/* The handle that the driver is to get for the application's. */
static uint64_t handle_in_turn(const Device *device, CommandBuffer *buffer,
                               const TrackedPipeline *pipeline, uint64_t handle) {
    const Tracker *tracker = tracker_of(device);
    Turn *turn = &buffer->timeline.turn;
    if (pipeline)
        TELL_OBSERVERS(device, pipeline_bound, pipeline);
    if (!turn->number && tracker->current_turn)
        *turn = tracker->current_turn(device);
    return turn->binds_twins && pipeline && pipeline->twin ? pipeline->twin : handle;
}

static void note_pipeline(Bound *bound, VkPipelineBindPoint point, TrackedPipeline *pipeline) {
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        bound->compute = pipeline;
    } else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) {
        bound->ray_tracing = pipeline;
    } else if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        memset((void *)bound->graphics, 0, sizeof bound->graphics);
        bound->graphics[GRAPHICS_PIPELINE_SLOT] = pipeline;
        bound->has_drawn = false;
    }
}

static VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline given) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    uint64_t bound = HANDLE_BITS(given);
    if (buffer) {
        TrackedPipeline *pipeline = lookup_find(&tracker_of(device)->pipelines, bound);
        note_pipeline(&buffer->bound, point, pipeline);
        bound = handle_in_turn(device, buffer, pipeline, bound);
    }
    after_tracking(device)->CmdBindPipeline(handle, point, HANDLE_FROM_BITS(VkPipeline, bound));
}

static void note_shader(Bound *bound, VkShaderStageFlagBits stage, TrackedPipeline *shader) {
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        bound->compute = shader;
    } else if (stage != 0 && os_lowest_bit(stage) < GRAPHICS_SLOT_COUNT) {
        bound->graphics[GRAPHICS_PIPELINE_SLOT] = NULL;
        bound->graphics[os_lowest_bit(stage)] = shader;
        bound->has_drawn = false;
    }
}

static VKAPI_ATTR void VKAPI_CALL bind_shaders(VkCommandBuffer handle, uint32_t count,
                                               const VkShaderStageFlagBits *stages,
                                               const VkShaderEXT *given) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (!buffer || count > MAX_BOUND_STAGES) {
        after_tracking(device)->CmdBindShadersEXT(handle, count, stages, given);
        return;
    }
    VkShaderEXT bound[MAX_BOUND_STAGES];
    for (uint32_t i = 0; i < count; i++) {
        uint64_t own = given ? HANDLE_BITS(given[i]) : 0;
        TrackedPipeline *shader = own ? lookup_find(&tracker_of(device)->shaders, own) : NULL;
        note_shader(&buffer->bound, stages[i], shader);
        bound[i] = HANDLE_FROM_BITS(VkShaderEXT, handle_in_turn(device, buffer, shader, own));
    }
    after_tracking(device)->CmdBindShadersEXT(handle, count, stages, given ? bound : NULL);
}

static void bind_own(const Device *device, VkCommandBuffer handle, VkPipelineBindPoint point,
                     VkShaderStageFlagBits stage, const TrackedPipeline *pipeline) {
    if (!pipeline || !pipeline->twin)
        return;
    VkShaderEXT shader = HANDLE_FROM_BITS(VkShaderEXT, pipeline->handle);
    if (pipeline->is_shader_object)
        device->next.CmdBindShadersEXT(handle, 1, &stage, &shader);
    else
        device->next.CmdBindPipeline(handle, point, HANDLE_FROM_BITS(VkPipeline, pipeline->handle));
}

/* Generated commands name the application's pipeline, which then has to be the one that is bound.
 * The rest of the command buffer takes no turn on either side, so that neither is favoured. */
static void leave_turn(const Device *device, VkCommandBuffer handle) {
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (!buffer)
        return;
    const Bound *bound = &buffer->bound;
    if (buffer->timeline.turn.binds_twins) {
        bind_own(device, handle, VK_PIPELINE_BIND_POINT_COMPUTE, VK_SHADER_STAGE_COMPUTE_BIT,
                 bound->compute);
        for (unsigned slot = 0; slot < GRAPHICS_SLOT_COUNT; slot++)
            bind_own(device, handle, VK_PIPELINE_BIND_POINT_GRAPHICS, 1u << slot,
                     bound->graphics[slot]);
    }
    timeline_leave_turn(&buffer->timeline);
}

/* They may also bind anything. */
static const DeviceCommands *prepare_for_generated(VkCommandBuffer handle) {
    Device *device = device_of(handle);
    leave_turn(device, handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (buffer)
        buffer->bound.compute = NULL;
    return after_tracking(device);
}

static VKAPI_ATTR void VKAPI_CALL execute_generated(VkCommandBuffer handle, VkBool32 preprocessed,
                                                    const VkGeneratedCommandsInfoEXT *info) {
    prepare_for_generated(handle)->CmdExecuteGeneratedCommandsEXT(handle, preprocessed, info);
}

static VKAPI_ATTR void VKAPI_CALL execute_generated_nv(VkCommandBuffer handle,
                                                       VkBool32 preprocessed,
                                                       const VkGeneratedCommandsInfoNV *info) {
    prepare_for_generated(handle)->CmdExecuteGeneratedCommandsNV(handle, preprocessed, info);
}

static VKAPI_ATTR void VKAPI_CALL preprocess_generated(VkCommandBuffer handle,
                                                       const VkGeneratedCommandsInfoEXT *info,
                                                       VkCommandBuffer state) {
    Device *device = device_of(handle);
    leave_turn(device, state);
    after_tracking(device)->CmdPreprocessGeneratedCommandsEXT(handle, info, state);
}

void hook_bindings(Device *device) {
    static const Hook hooks[] = {
        HOOK(CmdBindPipeline, bind_pipeline),
        HOOK(CmdBindShadersEXT, bind_shaders),
        HOOK(CmdExecuteGeneratedCommandsEXT, execute_generated),
        HOOK(CmdExecuteGeneratedCommandsNV, execute_generated_nv),
        HOOK(CmdPreprocessGeneratedCommandsEXT, preprocess_generated),
        {0},
    };
    commands_hook(&device->hooked, hooks);
}
