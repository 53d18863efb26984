/* Which stages a program will look up by module identifier.
 *
 * An identifier stands for the shared rewrite, so it never finds a pipeline that was made from a
 * variant. Such stages must not be baked. */
#ifndef HONE_LAYER_REWRITE_IDENTIFIERS_H
#define HONE_LAYER_REWRITE_IDENTIFIERS_H

#include "layer/rewrite/sources.h"

/* Remembers the identifier that a stage has in place of its code, if it has one. */
void identifiers_note_lookup(Device *device, const VkPipelineShaderStageCreateInfo *stage);

/* For a stage with code. `was_identified`: its module went to vkGetShaderModuleIdentifierEXT. */
bool identifiers_may_look_up(Device *device, const VkPipelineShaderStageCreateInfo *stage,
                             const Source *source, bool was_identified);

#endif
