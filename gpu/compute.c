/* Compute pipelines over an input, an output and a uniform buffer. */
#include "gpu.h"

#include <string.h>

static void create_layouts(GpuCompute *compute) {
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL}};
    compute->set_layout = gpu_set_layout(compute->gpu, bindings, 3);
    VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, GPU_PUSH_BYTES};
    compute->layout = gpu_pipeline_layout(compute->gpu, &compute->set_layout, 1, push);
}

static void create_set(GpuCompute *compute) {
    VkDevice device = compute->gpu->device;
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    compute->set =
        gpu_allocate_set(compute->gpu, compute->set_layout, sizes, 2, &compute->descriptor_pool);
    VkDescriptorBufferInfo buffers[] = {{compute->input.handle, 0, VK_WHOLE_SIZE},
                                        {compute->output.handle, 0, VK_WHOLE_SIZE},
                                        {compute->uniforms.handle, 0, VK_WHOLE_SIZE}};
    for (uint32_t binding = 0; binding < 3; binding++) {
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = compute->set,
                                      .dstBinding = binding,
                                      .descriptorCount = 1,
                                      .descriptorType = sizes[binding / 2].type,
                                      .pBufferInfo = &buffers[binding]};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
}

static void fill_input(uint32_t words[GPU_WORDS]) {
    static const uint32_t special[] = {0,          1,          0xffffffff, 0x80000000,
                                       0x7fffffff, 0x7fc00000, 0x7f800000, 0xff800000,
                                       0x00000123, 0x807fffff, 0x3f800000, 0xbf800000};
    uint64_t state = 1;
    for (size_t i = 0; i < GPU_WORDS; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        uint32_t random = (uint32_t)(state >> 32);
        bool plain = state >> 28 & 3;
        words[i] = plain ? random : special[random % (sizeof special / sizeof *special)];
    }
}

GpuCompute gpu_compute_create(Gpu *gpu) {
    const size_t size = GPU_WORDS * sizeof(uint32_t);
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    GpuCompute compute = {.gpu = gpu,
                          .input = gpu_buffer_create(gpu, size, usage),
                          .output = gpu_buffer_create(gpu, size, usage),
                          .uniforms =
                              gpu_buffer_create(gpu, size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)};
    fill_input(compute.input.words);
    create_layouts(&compute);
    create_set(&compute);
    return compute;
}

void gpu_compute_destroy(GpuCompute *compute) {
    VkDevice device = compute->gpu->device;
    vkDestroyPipelineLayout(device, compute->layout, NULL);
    vkDestroyDescriptorPool(device, compute->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(device, compute->set_layout, NULL);
    gpu_buffer_destroy(compute->gpu, &compute->input);
    gpu_buffer_destroy(compute->gpu, &compute->output);
    gpu_buffer_destroy(compute->gpu, &compute->uniforms);
}

VkResult gpu_compute_pipeline(const GpuCompute *compute, GpuCode code,
                              const VkSpecializationInfo *specialization, VkPipeline *pipeline) {
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = specialization},
        .layout = compute->layout};
    VkResult result = gpu_create_module(compute->gpu, code, &info.stage.module);
    if (result != VK_SUCCESS)
        return result;
    VkDevice device = compute->gpu->device;
    result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
    vkDestroyShaderModule(device, info.stage.module, NULL);
    return result;
}

void gpu_compute_record(const GpuCompute *compute, VkCommandBuffer commands,
                        const GpuDispatch *dispatch) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, dispatch->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute->layout, 0, 1,
                            &compute->set, 0, NULL);
    if (dispatch->push_size)
        vkCmdPushConstants(commands, compute->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           dispatch->push_size, dispatch->push);
    for (uint32_t i = 0; i == 0 || i < dispatch->repeats; i++) {
        vkCmdDispatch(commands, dispatch->groups ? dispatch->groups : 1, 1, 1);
        gpu_barrier(commands);
    }
}

double gpu_compute_run(const GpuCompute *compute, const GpuDispatch *dispatch) {
    memset(compute->output.words, 0, compute->output.size);
    gpu_compute_record(compute, gpu_begin(compute->gpu), dispatch);
    return gpu_submit(compute->gpu);
}
