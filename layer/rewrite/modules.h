/* Shader modules. The driver's module holds the application's own code, so that identifiers, caches
 * and layers below see that. A rewrite reaches the driver with its pipeline. */
#ifndef HONE_LAYER_REWRITE_MODULES_H
#define HONE_LAYER_REWRITE_MODULES_H

#include "layer/base/scratch.h"
#include "layer/rewrite/sources.h"

typedef struct ModuleUse {
    Source *source;   /* a reference; NULL if the layer does not know the module */
    Code code;        /* if the source needs it; it lasts as long as the module */
    const char *name; /* its debug name, or NULL; only with a `scratch` to hold it */
} ModuleUse;

ModuleUse module_use(Device *device, VkShaderModule handle, Scratch *scratch);

/* A module of the layer's own, with a debug name unless that is NULL; or VK_NULL_HANDLE.
 * Destroy it with no allocation callbacks. */
VkShaderModule module_create_private(Device *device, const Shader *shader, const char *name);

void modules_free(Device *device);

extern const Hook module_hooks[];

#endif
