#include "layer/tuning/tuning.h"

#include "layer/rewrite/rewrites.h"
#include "layer/tuning/adaptive.h"

#include <stdlib.h>

typedef enum EntryUse {
    ENTRY_UNMET,
    ENTRY_WITHOUT_EFFECT,
    ENTRY_APPLIED
} EntryUse;

typedef struct Tuner {
    DeviceName device_name;
    atomic_bool rests; /* `adaptive` does, and this launch has yet to be counted */
    atomic_bool has_logged;
    _Atomic EntryUse uses[]; /* per entry of the file */
} Tuner;

static Tuner *tuner_of(const Device *device) {
    return device->states[FEATURE_TUNING];
}

static const TuningFile *file_of(const Device *device) {
    return &setup_of(device->instance)->file;
}

static bool needs_code(const Device *device, uint64_t hash) {
    return tuning_mentions(file_of(device), hash);
}

static const TuningEntry *guards_at_level(const Device *device, const char *shader, bool is_fast) {
    const TuningEntry *entry =
        tuning_find(file_of(device), tuner_of(device)->device_name.text, shader, is_fast);
    return entry && entry->kind == ENTRY_SHADER ? entry : NULL;
}

/* What was measured at level safe is allowed at any level. */
static const TuningEntry *entry_for(const Device *device, const char *shader) {
    const TuningEntry *entry =
        is_at_level_fast(device) ? guards_at_level(device, shader, true) : NULL;
    return entry ? entry : guards_at_level(device, shader, false);
}

Shader *add_guards_of(Device *device, const Request *untuned, const TuningEntry *entry) {
    Guards *guards = guards_create();
    if (!guards)
        return NULL;
    Request request = tuned_request(untuned);
    HoneGuard views[HONE_MAX_GUARDS];
    tuning_guards(entry, guards);
    guards_lend(guards, views, &request.options);
    Shader *tuned = rewrite_acquire(device, &request, "tuning");
    free(guards);
    if (tuned && tuned->words && tuned->fired_passes & hone_pass_named("guard"))
        return tuned;
    shader_release(tuned);
    return NULL;
}

static Shader *refine(Device *device, const Request *untuned, VkShaderStageFlagBits stage) {
    Tuner *tuner = tuner_of(device);
    if (tuner->rests && stage & TUNED_STAGES && !own_entry_for(device, untuned->name) &&
        atomic_exchange(&tuner->rests, false))
        adaptive_count_launch(device, STEP_NONE);

    const TuningEntry *entry = entry_for(device, untuned->name);
    if (!entry)
        return NULL;
    Shader *tuned = add_guards_of(device, untuned, entry);
    _Atomic EntryUse *use = &tuner->uses[entry - file_of(device)->entries];
    if (tuned)
        *use = ENTRY_APPLIED;
    else if (atomic_compare_exchange_strong(use, &(EntryUse){ENTRY_UNMET}, ENTRY_WITHOUT_EFFECT))
        log_line(&device->instance->log, LOG_SUMMARY, "tuning of %s ignored: no guard was added",
                 untuned->name);
    return tuned;
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const Setup *setup = setup_of(device->instance);
    if (!rewriter_of(device) || !setup || !setup->file.entry_count)
        return NULL;
    Tuner *tuner = calloc(1, sizeof *tuner + setup->file.entry_count * sizeof *tuner->uses);
    if (!tuner)
        return NULL;
    tuner->device_name = device_name_of(device);
    tuner->rests = setup->is_adaptive && step_of(device) == STEP_NONE;
    return tuner;
}

static const char *why_unused(const Device *device, const TuningEntry *entry) {
    if (!text_equals(entry->device, tuner_of(device)->device_name.text))
        return "it was measured on another device or driver";
    if (entry->is_fast && !is_at_level_fast(device))
        return "it was measured at level fast";
    return "no pipeline had this shader, or another entry was used";
}

static void log_outcome(Device *device) {
    Tuner *tuner = tuner_of(device);
    const TuningFile *file = file_of(device);
    const Log *log = &device->instance->log;
    if (!tuning_count(file, ENTRY_SHADER) || atomic_exchange(&tuner->has_logged, true))
        return;
    size_t applied = 0, ignored = 0, foreign = 0;
    for (const TuningEntry *it = file->entries; it < file->entries + file->entry_count; it++) {
        EntryUse use = tuner->uses[it - file->entries];
        applied += use == ENTRY_APPLIED;
        ignored += use != ENTRY_APPLIED && it->kind == ENTRY_SHADER;
        if (use != ENTRY_UNMET || it->kind != ENTRY_SHADER)
            continue;
        foreign += !text_equals(it->device, tuner->device_name.text);
        log_line(log, LOG_SHADERS, "tuning of %.*s ignored: %s", TEXT_ARGUMENTS(it->shader),
                 why_unused(device, it));
    }
    log_line(log, LOG_SUMMARY,
             "tuning: %zu applied, %zu ignored (%zu for another device or driver than %s)", applied,
             ignored, foreign, tuner->device_name.text);
}

static void stop(Device *device) {
    free(tuner_of(device));
}

const Feature tuning_feature = {.configure = setup_create,
                                .release = setup_free,
                                .start = start,
                                .stop = stop,
                                .at_exit = log_outcome,
                                .needs_code = needs_code,
                                .refine = refine};
