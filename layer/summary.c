#include "layer/summary.h"

#include "layer/device.h"

#include <inttypes.h>

static const char *const forwarding_names[NOT_FORWARDED] = {
    [FORWARDED_IDENTIFIER] = "identifier",
    [FORWARDED_BINARY] = "binary",
    [FORWARDED_UNKNOWN_STRUCT] = "unknown struct",
    [FORWARDED_SHADER_GROUPS] = "shader groups",
    [FORWARDED_EXECUTION_GRAPH] = "execution graph",
    [FORWARDED_DATA_GRAPH] = "data graph",
    [FORWARDED_OUT_OF_MEMORY] = "out of memory",
    [FORWARDED_DRIVER_REFUSED] = "refused by the driver",
};

static uint64_t sum(_Atomic uint64_t *counts, size_t length) {
    uint64_t total = 0;
    for (size_t i = 0; i < length; i++)
        total += counts[i];
    return total;
}

static void log_summary(Device *device) {
    Totals *totals = &device->totals;
    if (atomic_exchange(&totals->logged, true))
        return;
    Line line = {0};
    line_add(&line, "%" PRIu64 " shaders (", sum(totals->shaders, SHADER_OUTCOME_COUNT));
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
    log_line(&device->instance->log, LOG_SUMMARY, "summary: %s), " LOG_MS, line.text,
             LOG_MS_ARGUMENTS(totals->hone_ns));
}

const Feature summary_feature = {
    .start = device_watches_shaders,
    .stop = log_summary,
    .at_exit = log_summary,
};
