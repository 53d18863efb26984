#include "depth.h"

#include "support/glsl.h"

#include <graphics.h>
#include <string.h>

/* It reads the shade, or the driver would drop the work that makes it. Hone finds nothing to
 * rewrite here, so a rewrite in the log is the vertex shader's. */
static const char fragment_source[] =
    "#version 450\n"
    "layout(location = 0) in float shade;\n"
    "layout(location = 0) out uint bits;\n"
    "void main() { bits = floatBitsToUint(max(gl_FragCoord.z, -abs(shade))); }\n";

Words draw_depths(Device *device, Spirv vertex, const VkSpecializationInfo *specialization) {
    Gpu *gpu = &device->gpu;
    const GpuCompute *buffers = &device->compute;
    Spirv fragment = glsl_must_compile("depth.frag", fragment_source, 3, DEBUG_INFO_NONE);
    GpuTarget target = gpu_target_create(gpu, (VkExtent2D){32, 32}, VK_FORMAT_R32_UINT);
    VkPipeline pipeline =
        gpu_graphics_pipeline(gpu, &target, buffers->layout, (GpuCode){vertex.words, vertex.count},
                              (GpuCode){fragment.words, fragment.count}, specialization);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, buffers->layout, 0, 1,
                            &buffers->set, 0, NULL);
    gpu_target_draw(&target, commands, pipeline, 3, GPU_WORDS);
    gpu_target_copy(&target, commands, &buffers->output);
    gpu_submit(gpu);
    Words depths;
    memcpy(depths.items, buffers->output.words, sizeof depths.items);

    vkDestroyPipeline(gpu->device, pipeline, NULL);
    gpu_target_destroy(gpu, &target);
    spirv_free(&fragment);
    return depths;
}
