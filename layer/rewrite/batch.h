/* The pipelines of one call, each with the rewrites that its stages could get. */
#ifndef HONE_LAYER_REWRITE_BATCH_H
#define HONE_LAYER_REWRITE_BATCH_H

#include "layer/rewrite/create_info.h"
#include "layer/rewrite/worth.h"

typedef enum Route {
    ROUTE_MODULE,
    ROUTE_CODE, /* chained to the stage, or a shader object's */
    ROUTE_IDENTIFIER
} Route;

typedef struct StageRecord {
    StageChoice choice; /* the application's */
    Route route;
    Request request;         /* its source is a reference; or NULL if the code is not known */
    const char *module_name; /* the module's debug name, or NULL */
    Shader *rewrite;         /* or NULL */
    bool lacks_code;         /* that the user's settings would have changed */
    bool may_be_refined; /* nothing limits it to the original, a replacement or in-place passes */
    VkShaderModule private_module;
    const Shader *shader; /* what the driver got; NULL if the code is not known */
} StageRecord;

/* A pipeline or shader object. It and all that it points to last as long as its batch. */
struct PipelineRecord {
    CreateInfo original, rewritten;
    const CreateInfo *info; /* the one that the driver got */
    VkFlags64 flags;
    Offer offer;
    bool has_rewritten_info;
    Forwarding forwarding;
    StageRecord *stages;
    uint32_t stage_count;
    uint64_t handle;
    PipelineRecord *twin; /* with the same stages in the same order; or NULL */
    bool lacks_twin;      /* although its sides differ */

    /* A module's own times are not in these. The driver's time for a call is split evenly among the
     * pipelines in it. */
    uint64_t hone_ns;
    uint64_t driver_ns;
};

struct Batch {
    Device *device;
    uint32_t count;
    PipelineRecord *records;
    Scratch scratch;

    /* For the caller. */
    uint64_t *handles;
    uint64_t start_ns;
};

/* Each record starts out with its original. NULL if out of memory. */
Batch *batch_prepare(Device *device, PipelineKind kind, const void *infos, uint32_t count);

/* These set a record's `info`, and its stages' `shader`. A stage whose rewrite cannot be put in
 * place keeps its own code. */
void batch_use_rewrites(Batch *batch, PipelineRecord *record);
void batch_use_original(PipelineRecord *record);

/* Sets the record's `twin`, which starts out with the original and no rewrite. NULL if out of
 * memory. */
PipelineRecord *batch_add_twin(Batch *batch, PipelineRecord *record);
void batch_drop_twin(Batch *batch, PipelineRecord *record);

/* Once the driver has finished with the infos. NULL is fine. */
void batch_free(Batch *batch);

#endif
