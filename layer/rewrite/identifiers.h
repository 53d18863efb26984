/* Module identifiers. The application gets the driver's own, for its own code, so what it has
 * stored holds with Hone and without. The store says which source each stands for, and a stage that
 * has only an identifier can then be given that source's remembered rewrite. */
#ifndef HONE_LAYER_REWRITE_IDENTIFIERS_H
#define HONE_LAYER_REWRITE_IDENTIFIERS_H

#include "layer/base/scratch.h"
#include "layer/rewrite/sources.h"

/* A reference to the source behind the stage's identifier; or NULL. */
Source *identifiers_find_source(Device *device, const VkPipelineShaderStageCreateInfo *stage);

/* These change a copy of a stage, and are false if its chain could not be copied. The first makes
 * way for a module. After the second the driver finds nothing, so the application brings the code.
 */
bool identifiers_remove(VkPipelineShaderStageCreateInfo *stage, Scratch *scratch);
bool identifiers_make_miss(VkPipelineShaderStageCreateInfo *stage, Scratch *scratch);

extern const Hook identifier_hooks[];

#endif
