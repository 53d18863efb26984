/* The create infos of one call, copied and pointed at rewritten code. */
#ifndef HONE_LAYER_REWRITE_BATCH_H
#define HONE_LAYER_REWRITE_BATCH_H

#include "layer/base/scratch.h"
#include "layer/rewrite/variants.h"

typedef enum PipelineKind {
    PIPELINE_COMPUTE,        /* VkComputePipelineCreateInfo */
    PIPELINE_GRAPHICS,       /* VkGraphicsPipelineCreateInfo */
    PIPELINE_RAY_TRACING,    /* VkRayTracingPipelineCreateInfoKHR */
    PIPELINE_RAY_TRACING_NV, /* VkRayTracingPipelineCreateInfoNV */
    PIPELINE_SHADER_OBJECT   /* VkShaderCreateInfoEXT */
} PipelineKind;

typedef struct StageRecord {
    VkShaderStageFlagBits stage;
    StageChoice choice; /* the application's, if there is a shader */
    /* What the driver got; NULL if the layer has not seen the code. Use shader_retain to keep it.
     * With `adaptive` on, its words are always there. */
    Shader *shader;
    const char *module_name; /* the module's debug name, or NULL */
    VkShaderModule private_module;
} StageRecord;

/* A pipeline or shader object. It and all that it points to last as long as its batch. */
struct PipelineRecord {
    PipelineKind kind;
    uint64_t handle;
    const void *info; /* as the driver got it */
    VkFlags64 flags;  /* from VkPipelineCreateFlags2CreateInfo, if that is there */
    Forwarding forwarding;
    StageRecord *stages;
    uint32_t stage_count;

    /* A module's own times are not in these. The driver's time for a call is split evenly among its
     * `batch_size` pipelines. */
    uint64_t hone_ns;
    uint64_t driver_ns;
    uint32_t batch_size;
};

typedef enum BatchCode {
    BATCH_BEST_CODE,
    BATCH_ORIGINAL_CODE
} BatchCode;

typedef struct Batch {
    Device *device;
    BatchCode code;
    uint32_t count;
    void *infos; /* for the driver */
    PipelineRecord *records;
    bool has_rewritten_code;
    Scratch scratch;

    /* For the caller. */
    void *handles;
    uint64_t start_ns;
} Batch;

/* NULL if out of memory. The batch points into `infos`' chains, like a shallow copy. */
Batch *batch_prepare(Device *device, PipelineKind kind, const void *infos, uint32_t count,
                     BatchCode code);

/* Once the driver has finished with `infos`. NULL is fine. */
void batch_free(Batch *batch);

#endif
