/* Bakes a stage's specialization values and entry point into its code. */
#ifndef HONE_LAYER_REWRITE_VARIANTS_H
#define HONE_LAYER_REWRITE_VARIANTS_H

#include "layer/rewrite/sources.h"

/* What a pipeline chooses about a module. */
typedef struct StageChoice {
    VkShaderStageFlagBits stage;
    const char *entry_point;
    const VkSpecializationInfo *specialization; /* may be NULL */
    bool may_be_looked_up;                      /* by an identifier, which finds no variant */
} StageChoice;

/* Whether the settings and the device allow baking. Logs the reason if the device does not. */
bool variants_are_allowed(const Device *device);

/* A reference to the variant; or to `source->shared`, which still needs the specialization
 * values, if none can or need be made. */
Shader *variant_acquire(Device *device, Source *source, const StageChoice *choice);

#endif
