/* Off-screen drawing: a render pass with its own images, and pipelines without vertex input. */
#ifndef HONE_GPU_GRAPHICS_H
#define HONE_GPU_GRAPHICS_H

#include "gpu.h"

typedef struct GpuImage {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} GpuImage;

GpuImage gpu_image_create(const Gpu *gpu, VkExtent2D size, VkFormat format,
                          VkImageUsageFlags usage);
void gpu_image_destroy(const Gpu *gpu, const GpuImage *image);

/* After its render pass, `color` is in the general layout, to be sampled or copied. */
typedef struct GpuTarget {
    VkExtent2D size;
    GpuImage color, depth;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
} GpuTarget;

GpuTarget gpu_target_create(const Gpu *gpu, VkExtent2D size, VkFormat format);
void gpu_target_destroy(const Gpu *gpu, const GpuTarget *target);

/* Creates a depth-tested pipeline for triangles with the stages, layout, flags and chain of `info`.
 */
VkPipeline gpu_complete_pipeline(const Gpu *gpu, const GpuTarget *target,
                                 VkGraphicsPipelineCreateInfo info);

/* Makes two modules and such a pipeline, and destroys the modules. */
VkPipeline gpu_graphics_pipeline(const Gpu *gpu, const GpuTarget *target, VkPipelineLayout layout,
                                 GpuCode vertex, GpuCode fragment,
                                 const VkSpecializationInfo *specialization);

/* Records a render pass that clears and draws once, and a barrier after it. */
void gpu_target_draw(const GpuTarget *target, VkCommandBuffer commands, VkPipeline pipeline,
                     uint32_t vertices, uint32_t instances);

/* Records a copy of the picture, row after row. */
void gpu_target_copy(const GpuTarget *target, VkCommandBuffer commands, const GpuBuffer *buffer);

#endif
