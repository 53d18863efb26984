/* Follows what is bound and pushed. It records nothing of its own. */
#include "layer/tracking/hooks.h"

#include <string.h>

static void note_pipeline(Bound *bound, VkPipelineBindPoint point,
                          const TrackedPipeline *pipeline) {
    uint64_t id = pipeline ? pipeline->id : 0;
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        bound->compute = pipeline;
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
    Tracker *tracker = tracker_of(device);
    bool matters = point == VK_PIPELINE_BIND_POINT_COMPUTE || tracker->times_everything;
    CommandBuffer *buffer = matters ? command_buffer_of(device, handle) : NULL;
    if (buffer)
        note_pipeline(&buffer->bound, point, lookup_find(&tracker->pipelines, HANDLE_BITS(bound)));
    after_tracking(device)->CmdBindPipeline(handle, point, bound);
}

static void note_shader(CommandBuffer *buffer, VkShaderStageFlagBits stage,
                        const TrackedPipeline *shader) {
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        buffer->bound.compute = shader;
    } else if (stage != 0 && os_lowest_bit(stage) < GRAPHICS_SLOT_COUNT) {
        buffer->bound.graphics[GRAPHICS_PIPELINE_SLOT] = 0;
        buffer->bound.graphics[os_lowest_bit(stage)] = shader ? shader->id : 0;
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
            shaders ? lookup_find(&tracker_of(device)->shaders, HANDLE_BITS(shaders[i])) : NULL;
        note_shader(buffer, stages[i], shader);
    }
    after_tracking(device)->CmdBindShadersEXT(handle, count, stages, shaders);
}

/* Generated commands may push and bind anything. */
static const DeviceCommands *forget_all(VkCommandBuffer handle) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (buffer) {
        buffer->bound.compute = NULL;
        buffer->bound.pushed.known = 0;
    }
    return after_tracking(device);
}

static VKAPI_ATTR void VKAPI_CALL execute_generated(VkCommandBuffer handle, VkBool32 preprocessed,
                                                    const VkGeneratedCommandsInfoEXT *info) {
    forget_all(handle)->CmdExecuteGeneratedCommandsEXT(handle, preprocessed, info);
}

static VKAPI_ATTR void VKAPI_CALL execute_generated_nv(VkCommandBuffer handle,
                                                       VkBool32 preprocessed,
                                                       const VkGeneratedCommandsInfoNV *info) {
    forget_all(handle)->CmdExecuteGeneratedCommandsNV(handle, preprocessed, info);
}

/* Bits `first` up to, but not including, `end`. */
static uint64_t word_range(uint32_t first, uint32_t end) {
    return first < end ? UINT64_MAX >> (64 - (end - first)) << first : 0;
}

/* NULL values stand for a push that cannot be followed. */
static inline const DeviceCommands *push(VkCommandBuffer handle, VkShaderStageFlags stages,
                                         uint32_t offset, uint32_t size, const void *values) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (!buffer)
        return after_tracking(device);
    PushWords *pushed = &buffer->bound.pushed;
    uint32_t first = offset / 4, end = first + size / 4;
    end = end < HONE_MAX_PUSH_WORDS ? end : HONE_MAX_PUSH_WORDS;
    uint64_t words = word_range(first, end);
    if (!values || (offset | size) % sizeof(uint32_t) != 0) {
        pushed->known = 0;
    } else if (words && stages & VK_SHADER_STAGE_COMPUTE_BIT) {
        memcpy(&pushed->words[first], values, (end - first) * sizeof(uint32_t));
        pushed->known |= words;
    } else {
        /* Some drivers keep one copy for all stages, and others one for each. */
        pushed->known &= ~words;
    }
    return after_tracking(device);
}

static VKAPI_ATTR void VKAPI_CALL push_constants(VkCommandBuffer handle, VkPipelineLayout layout,
                                                 VkShaderStageFlags stages, uint32_t offset,
                                                 uint32_t size, const void *values) {
    push(handle, stages, offset, size, values)
        ->CmdPushConstants(handle, layout, stages, offset, size, values);
}

static VKAPI_ATTR void VKAPI_CALL push_constants2(VkCommandBuffer handle,
                                                  const VkPushConstantsInfoKHR *info) {
    /* A chained struct may send the values elsewhere, as to another bank. */
    const void *values = info->pNext ? NULL : info->pValues;
    push(handle, info->stageFlags, info->offset, info->size, values)
        ->CmdPushConstants2(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL push_data(VkCommandBuffer handle, const VkPushDataInfoEXT *info) {
    push(handle, 0, 0, 0, NULL)->CmdPushDataEXT(handle, info);
}

void hook_bindings(Device *device, const Tracker *tracker) {
    static const Hook binds[] = {
        HOOK(CmdBindPipeline, bind_pipeline),
        HOOK(CmdBindShadersEXT, bind_shaders),
        HOOK(CmdExecuteGeneratedCommandsEXT, execute_generated),
        HOOK(CmdExecuteGeneratedCommandsNV, execute_generated_nv),
        {0},
    };
    static const Hook pushes[] = {
        HOOK(CmdPushConstants, push_constants),
        HOOK(CmdPushConstants2, push_constants2),
        HOOK(CmdPushDataEXT, push_data),
        {0},
    };
    commands_hook(&device->hooked, binds);
    if (tracker->follows_pushes)
        commands_hook(&device->hooked, pushes);
}
