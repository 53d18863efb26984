#include "layer/rewrite/summary.h"

#include <inttypes.h>

void summary_count_shader(Device *device, const Shader *shader) {
    if (device->instance->log.level == LOG_NONE)
        return;
    Rewriter *rewriter = rewriter_of(device);
    os_lock(&rewriter->lock);
    if (!handle_map_get(&rewriter->counted, shader->hash)) {
        handle_map_put(&rewriter->counted, shader->hash, rewriter);
        rewriter->totals.shaders[shader->outcome]++;
    }
    os_unlock(&rewriter->lock);
}

static const char *const forwarding_names[NOT_FORWARDED] = {
    [FORWARDED_ALREADY_COMPILED] = "already compiled",
    [FORWARDED_CANNOT_ASK] = "may be precompiled",
    [FORWARDED_RECORDER] = "recorded by Fossilize",
    [FORWARDED_IDENTIFIER] = "identifier",
    [FORWARDED_BINARY] = "binary",
    [FORWARDED_UNKNOWN_STRUCT] = "unknown struct",
    [FORWARDED_SHADER_GROUPS] = "shader groups",
    [FORWARDED_EXECUTION_GRAPH] = "execution graph",
    [FORWARDED_DATA_GRAPH] = "data graph",
    [FORWARDED_OUT_OF_MEMORY] = "out of memory",
    [FORWARDED_DRIVER_REFUSED] = "refused by the driver",
};

void summary_count_pipelines(Device *device, Forwarding forwarding, uint32_t count) {
    rewriter_of(device)->totals.pipelines += count;
    if (forwarding != NOT_FORWARDED)
        rewriter_of(device)->totals.forwarded[forwarding] += count;
}

const char *forwarding_name(Forwarding forwarding) {
    return forwarding_names[forwarding];
}

static uint64_t sum(_Atomic uint64_t *counts, size_t length) {
    uint64_t total = 0;
    for (size_t i = 0; i < length; i++)
        total += counts[i];
    return total;
}

void summary_log(Device *device) {
    Totals *totals = &rewriter_of(device)->totals;
    uint64_t shaders = sum(totals->shaders, SHADER_OUTCOME_COUNT);
    uint64_t progress = 1 + (os_ends_without_notice() ? shaders + totals->pipelines : 0);
    if (atomic_exchange(&totals->logged_progress, progress) == progress)
        return;
    Line line = {0};
    line_add(&line, "%" PRIu64 " shaders (", shaders);
    for (ShaderOutcome outcome = 0; outcome < SHADER_OUTCOME_COUNT; outcome++)
        line_add(&line, "%s%" PRIu64 " %s", outcome ? ", " : "", totals->shaders[outcome],
                 shader_outcome_name(outcome));
    line_add(&line, "), %" PRIu64 " variants (%" PRIu64 " reused)", totals->variants,
             totals->reused_variants);
    line_add(&line, ", %" PRIu64 " pipelines (%" PRIu64 " forwarded", totals->pipelines,
             sum(totals->forwarded, NOT_FORWARDED));
    for (Forwarding reason = 0; reason < NOT_FORWARDED; reason++)
        if (totals->forwarded[reason])
            line_add(&line, "; %s: %" PRIu64, forwarding_names[reason], totals->forwarded[reason]);
    if (rewriter_of(device)->store)
        log_line(&device->instance->log, LOG_SUMMARY,
                 "store: %" PRIu64 " answers remembered, %" PRIu64 " worked out",
                 totals->remembered, totals->optimized);
    log_line(&device->instance->log, LOG_SUMMARY, "summary: %s), " LOG_MS, line.text,
             LOG_MS_ARGUMENTS(totals->hone_ns));
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *infos, VkFence fence) {
    summary_log(device_of(queue));
    return after_rewrite(device_of(queue))->QueueSubmit(queue, count, infos, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit2(VkQueue queue, uint32_t count,
                                              const VkSubmitInfo2 *infos, VkFence fence) {
    summary_log(device_of(queue));
    return after_rewrite(device_of(queue))->QueueSubmit2(queue, count, infos, fence);
}

const Hook running_summary_hooks[] = {
    HOOK(QueueSubmit, submit), HOOK(QueueSubmit2, submit2), HOOK(QueueSubmit2KHR, submit2), {0}};
