#include "layer/rewrite/rewrite.h"

#include "layer/base/array.h"
#include "layer/base/chain.h"
#include "layer/rewrite/identity.h"
#include "layer/rewrite/modules.h"
#include "layer/rewrite/pipelines.h"

#include <inttypes.h>
#include <stdlib.h>

static bool watches_shaders(const Instance *instance) {
    return instance->fingerprint || instance->log.level != LOG_NONE ||
           settings_path(&instance->settings, SETTING_DUMP_DIR) ||
           settings_path(&instance->settings, SETTING_PROFILE);
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    Rewriter *rewriter = watches_shaders(device->instance) ? malloc(sizeof *rewriter) : NULL;
    if (!rewriter)
        return NULL;
    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *identifiers = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    *rewriter = (Rewriter){.uses_identifiers = identifiers && identifiers->shaderModuleIdentifier,
                           .uses_binaries =
                               is_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                         "VK_KHR_pipeline_binary"),
                           .lock = OS_MUTEX_INIT};
    rewriter->specializes = variants_are_allowed(device);
    commands_hook(&device->hooked, module_hooks);
    commands_hook(&device->hooked, pipeline_hooks);
    commands_hook(&device->hooked, identity_hooks);
    return rewriter;
}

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
    Totals *totals = &rewriter_of(device)->totals;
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

static void stop(Device *device) {
    deferred_batches_free(device);
    modules_free(device);
    sources_free(device);
    handle_map_free(&rewriter_of(device)->looked_up);
    log_summary(device);
    free(rewriter_of(device));
}

const Feature rewrite_feature = {.start = start, .stop = stop, .at_exit = log_summary};
