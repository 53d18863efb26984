/* What the layer keeps for a VkInstance. It does not change after vkCreateInstance. */
#ifndef HONE_LAYER_BASE_INSTANCE_H
#define HONE_LAYER_BASE_INSTANCE_H

#include "layer/base/commands.h"
#include "layer/base/log.h"
#include "layer/base/registry.h"
#include "tuning/file.h"

typedef struct Instance {
    VkInstance handle;
    InstanceCommands next;
    bool active; /* if not, every call is forwarded */
    bool observes;
    Settings settings;
    Log log;
    HoneOptions options;
    TuningFile tuning;
    char *study_folder;   /* under `hone tune`; see tuning/findings.h */
    uint64_t fingerprint; /* see rewrite/identity.h */
} Instance;

extern Registry instance_registry;

/* For a VkInstance or a VkPhysicalDevice. */
static inline Instance *instance_of(const void *handle) {
    return registry_find(&instance_registry, handle);
}

#endif
