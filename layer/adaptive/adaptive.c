#include "layer/adaptive/adaptive.h"

#include "layer/adaptive/variants.h"

#include <stdlib.h>

enum {
    MAX_RUNS_IN_BUFFER = 64 /* enough for a verdict; the application may keep the buffer for good */
};

/* A kept variant that matches; or else the first, which bakes the most, that is on trial; or else
 * any, which shows that these values have had their chance. */
static AdaptiveVariant *find_variant(const AdaptivePipeline *pipeline, const PushWords *pushed) {
    AdaptiveVariant *found = NULL;
    for (unsigned i = 0, count = pipeline->variant_count; i < count; i++) {
        AdaptiveVariant *variant = pipeline->variants[i];
        if (!push_words_agree(pushed, &variant->values, variant->values.known))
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

static Choice choose(const Dispatch *dispatch) {
    AdaptivePipeline *pipeline = dispatch->pipeline->states[FEATURE_ADAPTIVE];
    if (!pipeline || !dispatch->pushed->known)
        return (Choice){0};
    AdaptiveVariant *variant = find_variant(pipeline, dispatch->pushed);
    VariantState state = variant ? variant->state : VARIANT_FAILED;
    if (!variant && dispatch->can_time)
        adaptive_observe(pipeline, dispatch->pushed);
    if (state == VARIANT_KEPT)
        return (Choice){variant->handle, variant->number, NULL};
    if (state == VARIANT_TRIAL && dispatch->can_time &&
        dispatch->earlier_probes < MAX_RUNS_IN_BUFFER)
        return adaptive_next_run(variant);
    return (Choice){0};
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    if (!settings_flag(&device->instance->settings, SETTING_ADAPTIVE) ||
        device->options.level == HONE_LEVEL_OFF)
        return NULL;
    /* A driver falls back on the device's allocator whatever the worker passes it, and Vulkan lets
     * that run only on the application's own threads. */
    if (device->has_allocator) {
        log_warning(&device->instance->log, "adaptive is off: the program has its own allocator");
        return NULL;
    }
    Adaptive *adaptive = calloc(1, sizeof *adaptive);
    if (!adaptive)
        return NULL;
    worker_init(&adaptive->worker);
    twins_start(device, adaptive);
    return adaptive;
}

static void stop(Device *device) {
    worker_stop(&adaptive_of(device)->worker);
    twins_stop(adaptive_of(device));
    free(adaptive_of(device));
}

static void finish_building(Device *device) {
    worker_finish_for_exit(&adaptive_of(device)->worker);
}

static const Observer observer = {
    .pipeline_created = adaptive_attach,
    .pipeline_destroyed = adaptive_detach,
    .choose = choose,
};

static bool needs_code(const Device *device, uint64_t hash) {
    (void)device, (void)hash;
    return true;
}

const Feature adaptive_feature = {.needs_code = needs_code,
                                  .start = start,
                                  .stop = stop,
                                  .at_exit = finish_building,
                                  .observer = &observer};
