/* The graphics workload: a lighting pass, then a post-processing pass that samples it. */
#include "graphics.h"
#include "toolkit/support.h"
#include "workload.h"

#include <stdlib.h>

/* The last two follow from SPHERES, RINGS and SEGMENTS in shaders/scene.glsl. */
enum {
    WIDTH = 640,
    HEIGHT = 360,
    OBJECTS = 7 + 1,
    OBJECT_VERTICES = 24 * 48 * 6
};

typedef struct SceneWork {
    Work work;
    GpuTarget lit, finished;
    GpuBuffer picture;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline lighting, post;
} SceneWork;

static void create_layout(SceneWork *self, VkDevice device) {
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    GPU_CHECK(vkCreateSampler(device, &sampler, NULL, &self->sampler));
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 1,
                                           .pBindings = &binding};
    GPU_CHECK(vkCreateDescriptorSetLayout(device, &set, NULL, &self->set_layout));
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &self->set_layout};
    GPU_CHECK(vkCreatePipelineLayout(device, &layout, NULL, &self->layout));
}

static void create_set(SceneWork *self, const Gpu *gpu) {
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    self->set = gpu_allocate_set(gpu, self->set_layout, &size, 1, &self->descriptor_pool);
    VkDescriptorImageInfo image = {self->sampler, self->lit.color.view, VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = self->set,
                                  .descriptorCount = 1,
                                  .descriptorType = size.type,
                                  .pImageInfo = &image};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static VkPipeline create_pass(SceneWork *self, const GpuTarget *target, const char *shaders,
                              const char *name) {
    const Workload *workload = self->work.workload;
    GpuCode vertex = load_shader(text("%s.vert", shaders));
    GpuCode fragment = load_shader(text("%s.frag", shaders));
    GpuSpecialization storage;
    gpu_specialize(&storage, workload->specialization, workload->specialization_count);
    uint64_t start = os_now_ns();
    VkPipeline pipeline = gpu_graphics_pipeline(self->work.gpu, target, self->layout, vertex,
                                                fragment, &storage.info);
    self->work.creation_ns += (double)(os_now_ns() - start);
    name_pipeline(self->work.gpu, pipeline, name);
    return pipeline;
}

static Work *create(const Workload *workload, Gpu *gpu, bool ideal) {
    (void)ideal;
    const VkExtent2D size = {WIDTH, HEIGHT};
    SceneWork *self = allocated(calloc(1, sizeof *self));
    self->work = (Work){workload, gpu, &self->picture, WIDTH, HEIGHT, 0};
    self->lit = gpu_target_create(gpu, size, VK_FORMAT_R16G16B16A16_SFLOAT);
    self->finished = gpu_target_create(gpu, size, VK_FORMAT_R8G8B8A8_UNORM);
    self->picture =
        gpu_buffer_create(gpu, sizeof(uint32_t) * WIDTH * HEIGHT, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    create_layout(self, gpu->device);
    create_set(self, gpu);
    self->lighting = create_pass(self, &self->lit, "scene", "scene lighting");
    self->post = create_pass(self, &self->finished, "post", "scene post-processing");
    return &self->work;
}

static double run(Work *work) {
    SceneWork *self = (SceneWork *)work;
    VkCommandBuffer commands = gpu_begin(work->gpu);
    gpu_target_draw(&self->lit, commands, self->lighting, OBJECT_VERTICES, OBJECTS);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->layout, 0, 1,
                            &self->set, 0, NULL);
    gpu_target_draw(&self->finished, commands, self->post, 3, 1);
    gpu_target_copy(&self->finished, commands, &self->picture);
    return gpu_submit(work->gpu);
}

static void destroy(Work *work) {
    SceneWork *self = (SceneWork *)work;
    VkDevice device = work->gpu->device;
    vkDestroyPipeline(device, self->lighting, NULL);
    vkDestroyPipeline(device, self->post, NULL);
    vkDestroyPipelineLayout(device, self->layout, NULL);
    vkDestroyDescriptorPool(device, self->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(device, self->set_layout, NULL);
    vkDestroySampler(device, self->sampler, NULL);
    gpu_buffer_destroy(work->gpu, &self->picture);
    gpu_target_destroy(work->gpu, &self->lit);
    gpu_target_destroy(work->gpu, &self->finished);
    free(self);
}

const WorkKind scene_kind = {create, run, destroy};
