/* One view of every kind of create info for a pipeline or shader object. */
#ifndef HONE_LAYER_REWRITE_CREATE_INFO_H
#define HONE_LAYER_REWRITE_CREATE_INFO_H

#include "layer/base/scratch.h"
#include "layer/base/vulkan.h"

#include <stdbool.h>

typedef enum PipelineKind {
    PIPELINE_COMPUTE,
    PIPELINE_GRAPHICS,
    PIPELINE_RAY_TRACING,
    PIPELINE_RAY_TRACING_NV,
    PIPELINE_SHADER_OBJECT
} PipelineKind;

/* A shallow copy of the application's. */
typedef struct CreateInfo {
    PipelineKind kind;
    union {
        VkBaseInStructure base;
        VkComputePipelineCreateInfo compute;
        VkGraphicsPipelineCreateInfo graphics;
        VkRayTracingPipelineCreateInfoKHR ray_tracing;
        VkRayTracingPipelineCreateInfoNV ray_tracing_nv;
        VkShaderCreateInfoEXT object;
    } as;
} CreateInfo;

size_t info_size(PipelineKind kind);

CreateInfo info_at(PipelineKind kind, const void *infos, uint32_t index);

/* From VkPipelineCreateFlags2CreateInfo, if that is there. A shader object has none. */
VkFlags64 info_flags(const CreateInfo *info);

/* Whether generated commands may bind it. */
bool info_is_indirectly_bindable(const CreateInfo *info);

/* The libraries that it links; or NULL. */
const VkPipelineLibraryCreateInfoKHR *info_libraries(const CreateInfo *info);

/* The rest is for pipelines. */

/* False if the flags are in a chain that could not be copied. */
bool info_set_flags(CreateInfo *info, VkFlags64 flags, Scratch *scratch);

/* NULL, with a count of 0, where they are not to be read. */
const VkPipelineShaderStageCreateInfo *info_stages(const CreateInfo *info, uint32_t *count);

/* The same stages, for editing; or NULL if out of memory. */
VkPipelineShaderStageCreateInfo *info_edit_stages(CreateInfo *info, Scratch *scratch);

/* Whether it has some of its stages from libraries, or will be one. */
bool info_is_part(const CreateInfo *info);

/* The place in its call of the pipeline that it derives from; or -1. */
int32_t info_base_index(const CreateInfo *info);
void info_set_base(CreateInfo *info, VkPipeline handle, int32_t index);

#endif
