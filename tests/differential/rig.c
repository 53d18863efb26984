#include "rig.h"

#include <stdlib.h>
#include <string.h>

/* How far apart the blocks and the images start in the input, so that no two are alike. */
#define SLICE_BYTES 256
#define OUTPUT_WORDS_EACH (GPU_WORDS / INVOCATIONS)

static const VkExtent2D image_size = {ROW_WORDS, INVOCATIONS};

static const VkDescriptorPoolSize descriptors[BINDING_COUNT] = {
    [INPUT_BUFFER] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
    [OUTPUT_BUFFER] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
    [NUMBER_BLOCK] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
    [UNIFORM_BLOCKS] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, DESCRIPTOR_COUNT},
    [STORAGE_BLOCKS] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, DESCRIPTOR_COUNT},
    [COMBINED_IMAGES] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, DESCRIPTOR_COUNT},
    [SAMPLED_IMAGES] = {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, DESCRIPTOR_COUNT},
    [SAMPLER] = {VK_DESCRIPTOR_TYPE_SAMPLER, 1},
    [STORAGE_IMAGE] = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}};

static VkBufferImageCopy whole_image(VkDeviceSize offset, uint32_t row_words) {
    return (VkBufferImageCopy){.bufferOffset = offset,
                               .bufferRowLength = row_words,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {image_size.width, image_size.height, 1}};
}

static void fill_image(const Rig *rig, VkCommandBuffer commands, const GpuImage *image,
                       VkDeviceSize slice) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = image->handle,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    VkBufferImageCopy region = whole_image(slice * SLICE_BYTES, ROW_WORDS);
    vkCmdCopyBufferToImage(commands, rig->input.handle, image->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &region);
    gpu_barrier(commands);
}

static void create_resources(Rig *rig) {
    Gpu *gpu = &rig->device.gpu;
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    rig->numbers = gpu_buffer_create(gpu, NUMBER_COUNT * sizeof(uint32_t), usage);
    rig->input = gpu_buffer_create(gpu, GPU_WORDS * sizeof(uint32_t), usage);
    for (unsigned i = 0; i < GPU_WORDS; i++)
        rig->input.words[i] = input_word(i / ROW_WORDS, i % ROW_WORDS);

    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    GPU_CHECK(vkCreateSampler(gpu->device, &sampler, NULL, &rig->sampler));
    rig->canvas = gpu_image_create(gpu, image_size, VK_FORMAT_R32_UINT,
                                   VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VkCommandBuffer commands = gpu_begin(gpu);
    for (unsigned i = 0; i < DESCRIPTOR_COUNT; i++) {
        rig->images[i] =
            gpu_image_create(gpu, image_size, VK_FORMAT_R32_UINT,
                             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
        fill_image(rig, commands, &rig->images[i], 4 + i);
    }
    gpu_submit(gpu);
    rig->target = gpu_target_create(gpu, (VkExtent2D){PICTURE_SIDE, PICTURE_SIDE},
                                    VK_FORMAT_R32G32B32A32_UINT);
}

static void create_layouts(Rig *rig) {
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (Binding b = 0; b < BINDING_COUNT; b++)
        bindings[b] = (VkDescriptorSetLayoutBinding){
            b, descriptors[b].type, descriptors[b].descriptorCount, VK_SHADER_STAGE_ALL, NULL};
    rig->set_layout = gpu_set_layout(&rig->device.gpu, bindings, BINDING_COUNT);
    rig->layout = gpu_pipeline_layout(
        &rig->device.gpu, &rig->set_layout, 1,
        (VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSH_WORDS * sizeof(uint32_t)});
}

static void write_descriptor(const Rig *rig, Binding binding, uint32_t element) {
    VkDescriptorBufferInfo buffer = {rig->input.handle, 0, VK_WHOLE_SIZE};
    if (binding == OUTPUT_BUFFER)
        buffer.buffer = rig->device.compute.output.handle;
    else if (binding == NUMBER_BLOCK)
        buffer.buffer = rig->numbers.handle;
    else if (binding != INPUT_BUFFER)
        buffer.offset = (VkDeviceSize)SLICE_BYTES * (element + (binding == UNIFORM_BLOCKS ? 4 : 8));
    VkDescriptorImageInfo image = {
        rig->sampler, binding == STORAGE_IMAGE ? rig->canvas.view : rig->images[element].view,
        VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = rig->set,
                                  .dstBinding = binding,
                                  .dstArrayElement = element,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptors[binding].type,
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(rig->device.gpu.device, 1, &write, 0, NULL);
}

void rig_open(Rig *rig) {
    /* Lavapipe's time goes to LLVM's optimizer, to wide vectors, and to writing a cache that is
     * never read. */
    setenv("GALLIVM_PERF", "nopt", false);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
    setenv("LP_NATIVE_VECTOR_WIDTH", "128", false);
    setenv("LP_NUM_THREADS", "0", false);
    device_open(&rig->device, NULL);
    const Gpu *gpu = &rig->device.gpu;
    if (!gpu->features12.shaderInt8 || !gpu->features.shaderInt16 || !gpu->features.shaderInt64 ||
        !gpu->features13.shaderDemoteToHelperInvocation || !gpu->features11.variablePointers)
        skip_all("the device lacks Vulkan 1.3, variable pointers, or 8-, 16- or 64-bit integers");
    create_resources(rig);
    create_layouts(rig);
    rig->set = gpu_allocate_set(gpu, rig->set_layout, descriptors, BINDING_COUNT, &rig->pool);
    for (Binding binding = 0; binding < BINDING_COUNT; binding++)
        for (uint32_t i = 0; i < descriptors[binding].descriptorCount; i++)
            write_descriptor(rig, binding, i);
}

void rig_close(Rig *rig) {
    const Gpu *gpu = &rig->device.gpu;
    gpu_target_destroy(gpu, &rig->target);
    vkDestroyPipelineLayout(gpu->device, rig->layout, NULL);
    vkDestroyDescriptorPool(gpu->device, rig->pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, rig->set_layout, NULL);
    vkDestroySampler(gpu->device, rig->sampler, NULL);
    for (unsigned i = 0; i < DESCRIPTOR_COUNT; i++)
        gpu_image_destroy(gpu, &rig->images[i]);
    gpu_image_destroy(gpu, &rig->canvas);
    gpu_buffer_destroy(gpu, &rig->numbers);
    gpu_buffer_destroy(gpu, &rig->input);
    device_close(&rig->device);
}

bool rig_indexes_freely(const Rig *rig) {
    const VkPhysicalDeviceVulkan12Features *features = &rig->device.gpu.features12;
    return features->shaderUniformBufferArrayNonUniformIndexing &&
           features->shaderStorageBufferArrayNonUniformIndexing &&
           features->shaderSampledImageArrayNonUniformIndexing;
}

static VkPipeline create_pipeline(Rig *rig, const Shader *shader, const Spirv *modules) {
    VkSpecializationMapEntry entries[SPEC_COUNT];
    VkSpecializationInfo values = {0, entries, sizeof shader->spec_values, shader->spec_values};
    for (uint32_t id = 0; id < SPEC_COUNT; id++)
        if (shader->spec_sizes[id])
            entries[values.mapEntryCount++] =
                (VkSpecializationMapEntry){id, id * sizeof(uint64_t), shader->spec_sizes[id]};
    GpuCode first = {modules[0].words, modules[0].count};
    if (shader->stage_count == 2)
        return gpu_graphics_pipeline(&rig->device.gpu, &rig->target, rig->layout, first,
                                     (GpuCode){modules[1].words, modules[1].count}, &values);
    VkPipeline pipeline;
    GPU_CHECK(gpu_compute_pipeline(&(GpuCompute){.gpu = &rig->device.gpu, .layout = rig->layout},
                                   first, &values, &pipeline));
    return pipeline;
}

static void record_dispatch(const Rig *rig, VkCommandBuffer commands, VkPipeline pipeline,
                            uint32_t workgroups) {
    fill_image(rig, commands, &rig->canvas, 0);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, workgroups, 1, 1);
    gpu_barrier(commands);
    VkBufferImageCopy region =
        whole_image((OUTPUT_WORDS_EACH - ROW_WORDS) * sizeof(uint32_t), OUTPUT_WORDS_EACH);
    vkCmdCopyImageToBuffer(commands, rig->canvas.handle, VK_IMAGE_LAYOUT_GENERAL,
                           rig->device.compute.output.handle, 1, &region);
}

Words rig_run(Rig *rig, const Shader *shader, const Spirv *modules) {
    Gpu *gpu = &rig->device.gpu;
    const GpuBuffer *output = &rig->device.compute.output;
    memset(output->words, 0, output->size);
    memcpy(rig->numbers.words, shader->numbers, sizeof shader->numbers);
    VkPipeline pipeline = create_pipeline(rig, shader, modules);
    bool draws = shader->stage_count == 2;

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdBindDescriptorSets(
        commands, draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE,
        rig->layout, 0, 1, &rig->set, 0, NULL);
    vkCmdPushConstants(commands, rig->layout, VK_SHADER_STAGE_ALL, 0, sizeof shader->push_words,
                       shader->push_words);
    if (draws) {
        gpu_target_draw(&rig->target, commands, pipeline, PICTURE_VERTICES, 1);
        gpu_target_copy(&rig->target, commands, output);
    } else {
        record_dispatch(rig, commands, pipeline, shader->workgroups);
    }
    gpu_submit(gpu);
    vkDestroyPipeline(gpu->device, pipeline, NULL);
    Words words;
    memcpy(words.items, output->words, sizeof words.items);
    return words;
}
