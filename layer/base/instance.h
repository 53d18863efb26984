/* What the layer keeps for a VkInstance. It does not change after vkCreateInstance. */
#ifndef HONE_LAYER_BASE_INSTANCE_H
#define HONE_LAYER_BASE_INSTANCE_H

#include "layer/base/commands.h"
#include "layer/base/log.h"
#include "layer/base/registry.h"

/* In the order of starting. Twins and tracking come last, since they serve those before them. */
typedef enum FeatureId {
    FEATURE_PRESENCE,
    FEATURE_REWRITE,
    FEATURE_PROFILE,
    FEATURE_FRAMES,
    FEATURE_TUNING,
    FEATURE_STEP,
    FEATURE_TWINS,
    FEATURE_TRACKING,
    FEATURE_COUNT
} FeatureId;

typedef struct Instance {
    VkInstance handle;
    InstanceCommands next;
    bool active;      /* if not, every call is forwarded */
    bool has_watcher; /* a feature that wants to hear of shaders, even if none is rewritten */
    Settings settings;
    Log log;
    HoneOptions options;
    void *states[FEATURE_COUNT];
    uint64_t refinements; /* a hash of what features will add to shaders; 0 for nothing */
    uint64_t fingerprint; /* see rewrite/identity.h */
} Instance;

extern Registry instance_registry;

/* For a VkInstance or a VkPhysicalDevice. */
static inline Instance *instance_of(const void *handle) {
    return registry_find(&instance_registry, handle);
}

#endif
