/* What an instance knows of tuning: its file, and which step this launch is to take. */
#ifndef HONE_LAYER_TUNING_SETUP_H
#define HONE_LAYER_TUNING_SETUP_H

#include "layer/base/device.h"
#include "layer/rewrite/request.h"
#include "tuning/record.h"

enum {
    TUNED_STAGES =
        VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT
};

typedef struct Setup {
    char *path;      /* or NULL */
    TuningFile file; /* as it was when the instance was created */
    bool is_adaptive;
    char *command_folder; /* these two under `hone tune` */
    Step command_step;
} Setup;

/* For Feature.configure and Feature.release. */
void *setup_create(Instance *instance);
void setup_free(const Instance *instance);

/* NULL where nothing can be tuned. */
static inline const Setup *setup_of(const Instance *instance) {
    return instance->states[FEATURE_TUNING];
}

/* These need only the device's instance and its properties. */
DeviceName device_name_of(const Device *device);
Step step_of(const Device *device);

/* Whether the entry is for this device, at the level in use. */
bool is_own_entry(const Device *device, const TuningEntry *entry);

/* The one that counts for a shader on this device, at just the level in use; or NULL. */
const TuningEntry *own_entry_for(const Device *device, const char *shader);

static inline bool is_at_level_fast(const Device *device) {
    return device->instance->options.level == HONE_LEVEL_FAST;
}

static inline bool is_open_trial(const TuningEntry *entry) {
    return entry && entry->kind == ENTRY_TRIAL && entry->launches > 0;
}

/* The same code under its tuned name, whatever the rewrite turns out to be worth. */
Request tuned_request(const Request *untuned);

#endif
