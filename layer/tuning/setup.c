#include "layer/tuning/setup.h"

#include "layer/base/hash.h"

#include <stdio.h>
#include <stdlib.h>

/* Only guards in use change what the driver gets. The rest is rewritten at many a launch. */
static uint64_t hash_of_guards(const TuningFile *file) {
    uint64_t hash = 0;
    for (size_t i = 0; i < file->entry_count; i++) {
        const TuningEntry *entry = &file->entries[i];
        if (entry->kind != ENTRY_SHADER)
            continue;
        hash = hash_bytes(entry->device.start, entry->device.length, hash);
        hash = hash_bytes(entry->lines.start, entry->lines.length, hash) | 1;
    }
    return hash;
}

static void read_file(Instance *instance, Setup *setup) {
    bool must_exist = settings_path(&instance->settings, SETTING_TUNING) && !setup->is_adaptive;
    setup->file = tuning_read(setup->path, must_exist);
    instance->refinements = hash_of_guards(&setup->file);
    if (*setup->file.error) {
        log_warning(&instance->log, "tuning file %s is not used: %s", setup->path,
                    setup->file.error);
        setup->is_adaptive = false;
    } else if (setup->file.text) {
        log_line(&instance->log, LOG_SUMMARY, "tuning: %zu entries in %s",
                 tuning_count(&setup->file, ENTRY_SHADER), setup->path);
    }
}

void *setup_create(Instance *instance) {
    bool has_guards = hone_active_passes(&instance->options) & hone_pass_named("guard");
    Setup *setup = has_guards ? calloc(1, sizeof *setup) : NULL;
    if (!setup)
        return NULL;
    const char *folder = os_environment(TUNE_FOLDER_VARIABLE);
    setup->command_folder = folder ? os_format("%s", folder) : NULL;
    if (setup->command_folder)
        setup->command_step = step_named(os_environment(TUNE_STEP_VARIABLE));
    /* `hone tune` and `hone ab --once` have their own use for the twins. */
    setup->is_adaptive = settings_flag(&instance->settings, SETTING_ADAPTIVE) && !folder &&
                         !os_environment(TWINS_VARIABLE);
    setup->path = tuning_path(&instance->settings, os_executable_name());
    if (setup->path) {
        read_file(instance, setup);
    } else if (setup->is_adaptive) {
        log_line(&instance->log, LOG_SUMMARY, "adaptive is off: there is no tuning file to keep");
        setup->is_adaptive = false;
    }
    return setup;
}

void setup_free(const Instance *instance) {
    Setup *setup = instance->states[FEATURE_TUNING];
    tuning_free(&setup->file);
    free(setup->path);
    free(setup->command_folder);
    free(setup);
}

DeviceName device_name_of(const Device *device) {
    return tuning_device_name(device->properties.vendorID, device->properties.deviceID,
                              device->properties.deviceName);
}

const TuningEntry *own_entry_for(const Device *device, const char *shader) {
    return tuning_find(&setup_of(device->instance)->file, device_name_of(device).text, shader,
                       is_at_level_fast(device));
}

bool is_own_entry(const Device *device, const TuningEntry *entry) {
    char shader[SHADER_NAME_SIZE];
    snprintf(shader, sizeof shader, "%.*s", TEXT_ARGUMENTS(entry->shader));
    return own_entry_for(device, shader) == entry;
}

Step step_of(const Device *device) {
    const Setup *setup = setup_of(device->instance);
    if (!setup || !setup->is_adaptive)
        return setup ? setup->command_step : STEP_NONE;
    for (size_t i = 0; i < setup->file.entry_count; i++)
        if (is_open_trial(&setup->file.entries[i]) && is_own_entry(device, &setup->file.entries[i]))
            return STEP_MEASURE;
    const TuningEntry *rest = own_entry_for(device, "");
    return rest && rest->launches > 0 ? STEP_NONE : STEP_OBSERVE;
}

Request tuned_request(const Request *untuned) {
    Request request = *untuned;
    request.is_asked_for = true;
    snprintf(request.name, sizeof request.name, "%.25s" TUNED_SUFFIX, untuned->name);
    return request;
}
