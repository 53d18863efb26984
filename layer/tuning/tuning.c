#include "layer/tuning/tuning.h"

#include "layer/base/hash.h"
#include "layer/rewrite/rewriter.h"
#include "tuning/findings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Tuner {
    DeviceName device_name;
    atomic_uint applied;
    atomic_bool has_logged;
    atomic_bool *is_met; /* per entry of the file */

    OsMutex lock;
    HandleMap shaders; /* from a hash of the name to the Shader that stands in for it */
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

HoneOptions tuning_options(const Device *device) {
    HoneOptions options = device->options;
    options.is_final = true;
    return options;
}

Shader *tuning_optimize(Device *device, Shader *shader, const HoneOptions *options,
                        HoneOutput *output) {
    uint64_t start_ns = os_now_ns();
    Shader *result = shader_optimize(shader, options, output);
    if (result && result != shader)
        snprintf(result->name, sizeof result->name, "%.25s" TUNED_SUFFIX, shader->name);
    rewriter_of(device)->totals.hone_ns += os_now_ns() - start_ns;
    return result;
}

/* What was measured at level safe is allowed at any level. */
static const TuningEntry *entry_for(const Device *device, const Shader *shader) {
    const TuningFile *file = &device->instance->tuning;
    if (!shader_may_be_rewritten(shader) || !tuning_mentions(file, shader->hash))
        return NULL;
    const char *name = tuner_of(device)->device_name.text;
    const TuningEntry *entry = device->options.level == HONE_LEVEL_FAST
                                   ? tuning_find(file, name, shader->name, true)
                                   : NULL;
    return entry ? entry : tuning_find(file, name, shader->name, false);
}

/* A new reference: to `shader` itself if no guard could be added. */
static Shader *add_guards(Device *device, Shader *shader, const TuningEntry *entry,
                          HoneOptions options) {
    uint64_t start_ns = os_now_ns();
    Guards guards;
    HoneGuard views[HONE_MAX_GUARDS];
    tuning_guards(entry, &guards);
    guards_lend(&guards, views, &options);
    HoneOutput output;
    Shader *tuned = tuning_optimize(device, shader, &options, &output);
    if (tuned && output.fired_passes & hone_pass_named("guard")) {
        shader_log(device->instance, "tuning", tuned->name, &output, os_now_ns() - start_ns, "");
        shader_dump(device->instance, tuned, "out");
        tuner_of(device)->applied++;
        return tuned;
    }
    log_line(&device->instance->log, LOG_SUMMARY, "tuning of %s ignored: no guard was added%s%s",
             shader->name, *output.reason ? ": " : "", output.reason);
    shader_release(tuned);
    return shader_retain(shader);
}

static Shader *refine(Device *device, Shader *shader, VkShaderStageFlagBits stage) {
    (void)stage;
    Tuner *tuner = tuner_of(device);
    const TuningEntry *entry = entry_for(device, shader);
    if (!entry)
        return NULL;
    tuner->is_met[entry - device->instance->tuning.entries] = true;
    HoneOptions options = tuning_options(device);
    uint64_t key = hash_string(shader->name, 0);
    os_lock(&tuner->lock);
    Shader *known = handle_map_get(&tuner->shaders, key);
    os_unlock(&tuner->lock);
    if (known)
        return known->fired_passes & hone_pass_named("guard") ? shader_retain(known) : NULL;

    Shader *tuned = add_guards(device, shader, entry, options);
    os_lock(&tuner->lock);
    if (!handle_map_get(&tuner->shaders, key) && handle_map_put(&tuner->shaders, key, tuned))
        shader_retain(tuned);
    os_unlock(&tuner->lock);
    return tuned;
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    (void)info;
    const Instance *instance = device->instance;
    if (!rewriter_of(device) || (!instance->tuning.entry_count && !instance->study_folder))
        return NULL;
    Tuner *tuner = malloc(sizeof *tuner);
    atomic_bool *is_met = calloc(instance->tuning.entry_count + 1, sizeof *is_met);
    if (!tuner || !is_met) {
        free(tuner);
        free(is_met);
        return NULL;
    }
    *tuner = (Tuner){tuning_name_of(device), .is_met = is_met, .lock = OS_MUTEX_INIT};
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
    size_t unused = 0, foreign = 0;
    for (const TuningEntry *it = file->entries; it < file->entries + file->entry_count; it++) {
        if (tuner->is_met[it - file->entries])
            continue;
        unused++;
        foreign += !text_equals(it->device, tuner->device_name.text);
        log_line(log, LOG_SHADERS, "tuning of %.*s ignored: %s", TEXT_ARGUMENTS(it->shader),
                 why_unused(device, it));
    }
    log_line(log, LOG_SUMMARY,
             "tuning: %u applied, %zu ignored (%zu for another device or driver than %s)",
             tuner->applied, unused, foreign, tuner->device_name.text);
}

static void stop(Device *device) {
    Tuner *tuner = tuner_of(device);
    log_outcome(device);
    for (size_t i = 0; i < tuner->shaders.capacity; i++)
        shader_release(tuner->shaders.slots[i].value);
    handle_map_free(&tuner->shaders);
    free(tuner->is_met);
    free(tuner);
}

const Feature tuning_feature = {
    .start = start, .stop = stop, .at_exit = log_outcome, .refine = refine};
