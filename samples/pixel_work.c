/* A workload that is one fragment shader, over the compute samples' buffers. */
#include "graphics.h"
#include "toolkit/support.h"
#include "workload.h"

#include <stdlib.h>

enum {
    SIDE = 192
};

typedef struct PixelWork {
    Work work;
    GpuCompute buffers;
    GpuTarget target;
    GpuBuffer picture;
    VkPipeline pipeline;
} PixelWork;

static Work *create(const Workload *workload, Gpu *gpu, bool ideal) {
    PixelWork *self = allocated(calloc(1, sizeof *self));
    self->work = (Work){.workload = workload, .gpu = gpu, .output = &self->picture};
    self->buffers = gpu_compute_create(gpu);
    self->target = gpu_target_create(gpu, (VkExtent2D){SIDE, SIDE}, VK_FORMAT_R32_UINT);
    self->picture =
        gpu_buffer_create(gpu, sizeof(uint32_t) * SIDE * SIDE, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    GpuCode vertex = load_shader("post.vert");
    GpuCode fragment = load_shader(ideal ? workload->ideal : workload->shader);
    uint64_t start = os_now_ns();
    self->pipeline =
        gpu_graphics_pipeline(gpu, &self->target, self->buffers.layout, vertex, fragment, NULL);
    self->work.creation_ns = (double)(os_now_ns() - start);
    name_pipeline(gpu, self->pipeline, workload->name);
    return &self->work;
}

static double run(Work *work) {
    PixelWork *self = (PixelWork *)work;
    VkCommandBuffer commands = begin_work(&self->buffers);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->buffers.layout, 0, 1,
                            &self->buffers.set, 0, NULL);
    gpu_target_draw(&self->target, commands, self->pipeline, 3, 1);
    gpu_target_copy(&self->target, commands, &self->picture);
    return submit_work(work, &self->buffers);
}

static void destroy(Work *work) {
    PixelWork *self = (PixelWork *)work;
    vkDestroyPipeline(work->gpu->device, self->pipeline, NULL);
    gpu_buffer_destroy(work->gpu, &self->picture);
    gpu_target_destroy(work->gpu, &self->target);
    gpu_compute_destroy(&self->buffers);
    free(self);
}

const WorkKind pixel_kind = {create, run, destroy};
