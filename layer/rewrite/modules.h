/* Shader modules. The driver's module holds the shared rewrite, and the layer remembers its
 * source for the pipelines to come. */
#ifndef HONE_LAYER_REWRITE_MODULES_H
#define HONE_LAYER_REWRITE_MODULES_H

#include "layer/base/scratch.h"
#include "layer/rewrite/sources.h"

typedef struct ModuleUse {
    Source *source;      /* a reference; NULL if the layer does not know the module */
    const char *name;    /* its debug name, or NULL */
    bool was_identified; /* by vkGetShaderModuleIdentifierEXT */
} ModuleUse;

ModuleUse module_use(Device *device, VkShaderModule handle, Scratch *scratch);

/* A module of the layer's own, with a debug name unless that is NULL; or VK_NULL_HANDLE.
 * Destroy it with no allocation callbacks. */
VkShaderModule module_create_private(Device *device, const Shader *shader, const char *name);

/* Points `info` at the code that the driver is to get for this source, which may be NULL. */
void module_info_rewrite(VkShaderModuleCreateInfo *info, const Source *source);

/* Whether a call that failed this way might succeed with the application's own code. */
bool may_be_refusal(VkResult result);

void modules_free(Device *device);

extern const Hook module_hooks[];

#endif
