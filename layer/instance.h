/* What the layer keeps for a VkInstance. It does not change after vkCreateInstance. */
#ifndef HONE_LAYER_INSTANCE_H
#define HONE_LAYER_INSTANCE_H

#include "layer/commands.h"
#include "layer/log.h"

typedef struct Instance {
    VkInstance handle;
    InstanceCommands next;
    bool active; /* if not, every call is forwarded */
    Settings settings;
    Log log;
    HoneOptions options;
    uint64_t fingerprint; /* of all that decides the rewritten code; 0 if none is rewritten */
} Instance;

/* For a VkInstance or a VkPhysicalDevice. */
Instance *instance_of(const void *handle);

/* Fills in `active`, `settings`, `log` and `options`, and logs them. */
void instance_configure(Instance *instance, const VkInstanceCreateInfo *info);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_proc_address(VkInstance handle, const char *name);

#endif
