#include "layer/tuning/tuning.h"

#include "layer/rewrite/rewrites.h"
#include "tuning/findings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum EntryUse {
    ENTRY_UNMET,
    ENTRY_WITHOUT_EFFECT,
    ENTRY_APPLIED
} EntryUse;

typedef struct Tuner {
    DeviceName device_name;
    atomic_bool has_logged;
    _Atomic EntryUse uses[]; /* per entry of the file */
} Tuner;

static Tuner *tuner_of(const Device *device) {
    return device->states[FEATURE_TUNING];
}

void tuning_configure(Instance *instance) {
    if (!(hone_active_passes(&instance->options) & hone_pass_named("guard")))
        return;
    const char *folder = os_environment(STUDY_FOLDER_VARIABLE);
    instance->study_folder = folder ? os_format("%s", folder) : NULL;
    instance->observes = instance->study_folder && os_environment(STUDY_OBSERVES_VARIABLE);

    char *path = tuning_path(&instance->settings, os_executable_name());
    if (!path)
        return;
    instance->tuning = tuning_read(path, settings_path(&instance->settings, SETTING_TUNING));
    if (*instance->tuning.error)
        log_warning(&instance->log, "tuning file %s is not used: %s", path, instance->tuning.error);
    else if (instance->tuning.text)
        log_line(&instance->log, LOG_SUMMARY, "tuning: %zu entries in %s",
                 instance->tuning.entry_count, path);
    free(path);
}

void tuning_release(Instance *instance) {
    tuning_free(&instance->tuning);
    free(instance->study_folder);
}

DeviceName tuning_name_of(const Device *device) {
    return tuning_device_name(device->properties.vendorID, device->properties.deviceID,
                              device->properties.deviceName);
}

Request tuning_request(const Request *untuned) {
    Request request = *untuned;
    request.is_asked_for = true;
    snprintf(request.name, sizeof request.name, "%.25s" TUNED_SUFFIX, untuned->name);
    return request;
}

static bool needs_code(const Device *device, uint64_t hash) {
    return tuning_mentions(&device->instance->tuning, hash);
}

/* What was measured at level safe is allowed at any level. */
static const TuningEntry *entry_for(const Device *device, const Request *request) {
    const TuningFile *file = &device->instance->tuning;
    if (!tuning_mentions(file, request->source->original->hash))
        return NULL;
    const char *name = tuner_of(device)->device_name.text;
    const TuningEntry *entry = device->options.level == HONE_LEVEL_FAST
                                   ? tuning_find(file, name, request->name, true)
                                   : NULL;
    return entry ? entry : tuning_find(file, name, request->name, false);
}

static Shader *refine(Device *device, const Request *untuned, VkShaderStageFlagBits stage) {
    (void)stage;
    const TuningEntry *entry = entry_for(device, untuned);
    if (!entry)
        return NULL;
    Request request = tuning_request(untuned);
    Guards guards;
    HoneGuard views[HONE_MAX_GUARDS];
    tuning_guards(entry, &guards);
    guards_lend(&guards, views, &request.options);
    Shader *tuned = rewrite_acquire(device, &request, "tuning");
    if (!tuned)
        return NULL;
    bool has_guards = tuned->words && tuned->fired_passes & hone_pass_named("guard");
    _Atomic EntryUse *use = &tuner_of(device)->uses[entry - device->instance->tuning.entries];
    EntryUse earlier = atomic_exchange(use, has_guards ? ENTRY_APPLIED : ENTRY_WITHOUT_EFFECT);
    if (has_guards)
        return tuned;
    if (earlier == ENTRY_UNMET)
        log_line(&device->instance->log, LOG_SUMMARY, "tuning of %s ignored: no guard was added",
                 untuned->name);
    shader_release(tuned);
    return NULL;
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const Instance *instance = device->instance;
    if (!rewriter_of(device) || (!instance->tuning.entry_count && !instance->study_folder))
        return NULL;
    Tuner *tuner = calloc(1, sizeof *tuner + instance->tuning.entry_count * sizeof *tuner->uses);
    if (tuner)
        tuner->device_name = tuning_name_of(device);
    return tuner;
}

static const char *why_unused(const Device *device, const TuningEntry *entry) {
    if (!text_equals(entry->device, tuner_of(device)->device_name.text))
        return "it was measured on another device or driver";
    if (entry->is_fast && device->options.level != HONE_LEVEL_FAST)
        return "it was measured at level fast";
    return "no pipeline had this shader, or another entry was used";
}

static void log_outcome(Device *device) {
    Tuner *tuner = tuner_of(device);
    const TuningFile *file = &device->instance->tuning;
    const Log *log = &device->instance->log;
    if (!file->entry_count || atomic_exchange(&tuner->has_logged, true))
        return;
    size_t applied = 0, unused = 0, foreign = 0;
    for (const TuningEntry *it = file->entries; it < file->entries + file->entry_count; it++) {
        EntryUse use = tuner->uses[it - file->entries];
        applied += use == ENTRY_APPLIED;
        if (use != ENTRY_UNMET)
            continue;
        unused++;
        foreign += !text_equals(it->device, tuner->device_name.text);
        log_line(log, LOG_SHADERS, "tuning of %.*s ignored: %s", TEXT_ARGUMENTS(it->shader),
                 why_unused(device, it));
    }
    log_line(log, LOG_SUMMARY,
             "tuning: %zu applied, %zu ignored (%zu for another device or driver than %s)", applied,
             unused, foreign, tuner->device_name.text);
}

static void stop(Device *device) {
    log_outcome(device);
    free(tuner_of(device));
}

const Feature tuning_feature = {.start = start,
                                .stop = stop,
                                .at_exit = log_outcome,
                                .needs_code = needs_code,
                                .refine = refine};
