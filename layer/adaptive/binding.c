#include "layer/adaptive/binding.h"

#include "layer/adaptive/adaptive.h"
#include "layer/profile/tracker.h"

#include <string.h>

enum {
    MAX_RUNS_IN_BUFFER = 64 /* enough for a verdict; the application may keep the buffer for good */
};

static void use_variant(CommandBuffer *buffer, const AdaptiveVariant *variant) {
    Binding *binding = &buffer->binding;
    if (binding->variant == variant)
        return;
    binding->variant = variant;
    const DeviceCommands *next = &buffer->timeline.device->next;
    VkCommandBuffer commands = buffer->timeline.commands;
    uint64_t code = variant ? variant->handle : binding->pipeline->original;
    if (binding->pipeline->recipe.is_shader_object)
        next->CmdBindShadersEXT(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT},
                                &(VkShaderEXT){HANDLE_FROM_BITS(VkShaderEXT, code)});
    else
        next->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              HANDLE_FROM_BITS(VkPipeline, code));
}

static bool matches(const Binding *binding, const AdaptiveVariant *variant) {
    return push_words_agree(&binding->pushed, &variant->values, variant->values.known);
}

/* A kept variant that matches; or else the first, which bakes the most, that is on trial; or else
 * any, which shows that these values have had their chance. */
static AdaptiveVariant *find_variant(const Binding *binding) {
    const AdaptivePipeline *pipeline = binding->pipeline;
    AdaptiveVariant *found = NULL;
    for (unsigned i = 0, count = pipeline->variant_count; i < count; i++) {
        AdaptiveVariant *variant = pipeline->variants[i];
        if (variant != binding->variant && !matches(binding, variant))
            continue;
        if (!atomic_load_explicit(&variant->has_matched, memory_order_relaxed))
            atomic_store_explicit(&variant->has_matched, true, memory_order_relaxed);
        if (variant->state == VARIANT_KEPT)
            return variant;
        if (!found || (found->state != VARIANT_TRIAL && variant->state == VARIANT_TRIAL))
            found = variant;
    }
    return found;
}

uint32_t binding_choose(CommandBuffer *buffer, uint64_t shape, TrialRun *run) {
    Binding *binding = &buffer->binding;
    if (binding->pipeline->device->adaptive->is_blind) {
        use_variant(buffer, NULL);
        return 0;
    }
    bool can_time = buffer->timeline.can_open && !buffer->is_in_render_pass;
    AdaptiveVariant *variant = find_variant(binding);
    VariantState state = variant ? variant->state : VARIANT_FAILED;
    if (!variant && can_time && binding->pushed.known)
        adaptive_observe(binding->pipeline, &binding->pushed);
    if (state == VARIANT_TRIAL && can_time && binding->trial_runs < MAX_RUNS_IN_BUFFER) {
        *run = trial_next_run(variant, shape);
        binding->trial_runs += run->variant != NULL;
    }
    use_variant(buffer, state == VARIANT_KEPT || run->uses_variant ? variant : NULL);
    return binding->variant ? binding->variant->number : 0;
}

static void forget_words(CommandBuffer *buffer) {
    if (!buffer)
        return;
    use_variant(buffer, NULL);
    buffer->binding.pushed.known = 0;
}

void binding_forget_all(CommandBuffer *buffer) {
    forget_words(buffer);
    if (buffer)
        buffer->binding.pipeline = NULL;
}

/* Bits `first` up to, but not including, `end`. */
static uint64_t word_range(uint32_t first, uint32_t end) {
    return first < end ? UINT64_MAX >> (64 - (end - first)) << first : 0;
}

static inline void push(CommandBuffer *buffer, VkShaderStageFlags stages, uint32_t offset,
                        uint32_t size, const void *values) {
    if (!buffer)
        return;
    if ((offset | size) % sizeof(uint32_t) != 0) {
        forget_words(buffer);
        return;
    }
    Binding *binding = &buffer->binding;
    uint32_t first = offset / 4, end = first + size / 4;
    end = end < HONE_MAX_PUSH_WORDS ? end : HONE_MAX_PUSH_WORDS;
    uint64_t words = word_range(first, end);
    if (words && stages & VK_SHADER_STAGE_COMPUTE_BIT) {
        memcpy(&binding->pushed.words[first], values, (end - first) * sizeof(uint32_t));
        binding->pushed.known |= words;
    } else {
        /* Some drivers keep one copy for all stages, and others one for each. */
        binding->pushed.known &= ~words;
    }
    if (binding->variant && !matches(binding, binding->variant))
        use_variant(buffer, NULL);
}

static VKAPI_ATTR void VKAPI_CALL push_constants(VkCommandBuffer handle, VkPipelineLayout layout,
                                                 VkShaderStageFlags stages, uint32_t offset,
                                                 uint32_t size, const void *values) {
    Device *device = device_of(handle);
    push(command_buffer_of(device, handle), stages, offset, size, values);
    device->next.CmdPushConstants(handle, layout, stages, offset, size, values);
}

static VKAPI_ATTR void VKAPI_CALL push_constants2(VkCommandBuffer handle,
                                                  const VkPushConstantsInfoKHR *info) {
    Device *device = device_of(handle);
    CommandBuffer *buffer = command_buffer_of(device, handle);
    if (info->pNext) /* it may send the values elsewhere, as to another bank */
        forget_words(buffer);
    else
        push(buffer, info->stageFlags, info->offset, info->size, info->pValues);
    device->next.CmdPushConstants2(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL push_data(VkCommandBuffer handle, const VkPushDataInfoEXT *info) {
    Device *device = device_of(handle);
    forget_words(command_buffer_of(device, handle));
    device->next.CmdPushDataEXT(handle, info);
}

/* Generated commands may push and bind anything. They must also find the pipeline that they were
 * preprocessed with. */
static const DeviceCommands *before_generated_commands(VkCommandBuffer handle) {
    Device *device = device_of(handle);
    binding_forget_all(command_buffer_of(device, handle));
    return &device->next;
}

static VKAPI_ATTR void VKAPI_CALL execute_generated(VkCommandBuffer handle, VkBool32 preprocessed,
                                                    const VkGeneratedCommandsInfoEXT *info) {
    before_generated_commands(handle)->CmdExecuteGeneratedCommandsEXT(handle, preprocessed, info);
}

static VKAPI_ATTR void VKAPI_CALL preprocess_generated(VkCommandBuffer handle,
                                                       const VkGeneratedCommandsInfoEXT *info,
                                                       VkCommandBuffer state) {
    before_generated_commands(state)->CmdPreprocessGeneratedCommandsEXT(handle, info, state);
}

static VKAPI_ATTR void VKAPI_CALL execute_generated_nv(VkCommandBuffer handle,
                                                       VkBool32 preprocessed,
                                                       const VkGeneratedCommandsInfoNV *info) {
    before_generated_commands(handle)->CmdExecuteGeneratedCommandsNV(handle, preprocessed, info);
}

static VKAPI_ATTR void VKAPI_CALL preprocess_generated_nv(VkCommandBuffer handle,
                                                          const VkGeneratedCommandsInfoNV *info) {
    before_generated_commands(handle)->CmdPreprocessGeneratedCommandsNV(handle, info);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Commands that are newer than the layer can only be told by their names. */
static void notice_command(Device *device, const char *name) {
    bool may_push = (starts_with(name, "vkCmdPush") && !starts_with(name, "vkCmdPushDescriptor")) ||
                    starts_with(name, "vkCmdExecute");
    bool may_bind = starts_with(name, "vkCmdBindShaders") ||
                    (starts_with(name, "vkCmdBindPipeline") &&
                     strcmp(name, "vkCmdBindPipelineShaderGroupNV") != 0);
    if ((may_push || may_bind) && !atomic_exchange(&device->adaptive->is_blind, true))
        log_warning(&device->instance->log, "adaptive is off: the layer cannot follow %s", name);
}

static bool start(Device *device, const VkDeviceCreateInfo *info) {
    return device_has_tracker(device, info) && device->adaptive;
}

static const Hook hooks[] = {
    HOOK(CmdPushConstants, push_constants),
    HOOK(CmdPushConstants2, push_constants2),
    HOOK(CmdPushConstants2KHR, push_constants2),
    HOOK(CmdPushDataEXT, push_data),
    HOOK(CmdExecuteGeneratedCommandsEXT, execute_generated),
    HOOK(CmdPreprocessGeneratedCommandsEXT, preprocess_generated),
    HOOK(CmdExecuteGeneratedCommandsNV, execute_generated_nv),
    HOOK(CmdPreprocessGeneratedCommandsNV, preprocess_generated_nv),
    {0},
};

const Feature binding_feature = {
    .start = start,
    .hooks = hooks,
    .command_passed_by = notice_command,
};
