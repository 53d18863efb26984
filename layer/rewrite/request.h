/* What the optimizer is asked to make of a source. */
#ifndef HONE_LAYER_REWRITE_REQUEST_H
#define HONE_LAYER_REWRITE_REQUEST_H

#include "layer/base/scratch.h"
#include "layer/rewrite/sources.h"

struct Request {
    Source *source;
    Code code; /* the application's, which may be missing unless the source `needs_code` */
    HoneOptions options;
    char name[SHADER_NAME_SIZE]; /* HASH, or HASH-VARIANT if it bakes */
    bool is_asked_for;           /* by the user, whatever it turns out to be worth */
};

/* What a pipeline chooses about a module. */
typedef struct StageChoice {
    VkShaderStageFlagBits stage;
    const char *entry_point;
    const VkSpecializationInfo *specialization; /* may be NULL */
    bool disables_robustness;                   /* of uniform buffers */
} StageChoice;

/* For the module as it is, with every pass that the settings allow. */
Request request_for_module(const Device *device, Source *source, Code code);

/* The same with only the in-place passes. */
Request request_in_place(const Device *device, Source *source, Code code);

/* For a variant, with the stage's entry point and specialization values baked; or for the module,
 * if none can or need be made. It points into `scratch`. */
Request request_for_stage(const Device *device, Source *source, Code code,
                          const StageChoice *choice, Scratch *scratch);

/* Whether the settings and the device allow baking. Logs the reason if the device does not. */
bool variants_are_allowed(const Device *device);

/* Of all that decides the answer. */
Digest request_key(const Device *device, const Request *request);

#endif
