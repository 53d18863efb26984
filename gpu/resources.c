/* Memory, buffers, descriptor sets and shader code. */
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

VkDeviceMemory gpu_allocate(const Gpu *gpu, const VkMemoryRequirements *needs,
                            VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &memory);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size};
    VkDeviceMemory allocation = VK_NULL_HANDLE;
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (uint32_t i = 0; i < memory.memoryTypeCount && result != VK_SUCCESS; i++) {
        info.memoryTypeIndex = i;
        if ((needs->memoryTypeBits >> i & 1) &&
            (memory.memoryTypes[i].propertyFlags & properties) == properties)
            result = vkAllocateMemory(gpu->device, &info, NULL, &allocation);
    }
    gpu_check(result, "allocating memory");
    return allocation;
}

GpuBuffer gpu_buffer_create(const Gpu *gpu, size_t size, VkBufferUsageFlags usage) {
    GpuBuffer buffer = {.size = size};
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    GPU_CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
    buffer.memory = gpu_allocate(
        gpu, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    GPU_CHECK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
    void *mapped;
    GPU_CHECK(vkMapMemory(gpu->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    buffer.words = memset(mapped, 0, size);
    return buffer;
}

void gpu_buffer_destroy(const Gpu *gpu, GpuBuffer *buffer) {
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (GpuBuffer){0};
}

VkDescriptorSetLayout gpu_set_layout(const Gpu *gpu, const VkDescriptorSetLayoutBinding *bindings,
                                     uint32_t count) {
    VkDescriptorSetLayoutCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = count,
                                            .pBindings = bindings};
    VkDescriptorSetLayout layout;
    GPU_CHECK(vkCreateDescriptorSetLayout(gpu->device, &info, NULL, &layout));
    return layout;
}

VkPipelineLayout gpu_pipeline_layout(const Gpu *gpu, const VkDescriptorSetLayout *sets,
                                     uint32_t count, VkPushConstantRange push) {
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = count,
                                       .pSetLayouts = sets,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &push};
    VkPipelineLayout layout;
    GPU_CHECK(vkCreatePipelineLayout(gpu->device, &info, NULL, &layout));
    return layout;
}

VkDescriptorSet gpu_allocate_set(const Gpu *gpu, VkDescriptorSetLayout layout,
                                 const VkDescriptorPoolSize *sizes, uint32_t count,
                                 VkDescriptorPool *pool) {
    VkDescriptorPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = 1,
                                            .poolSizeCount = count,
                                            .pPoolSizes = sizes};
    GPU_CHECK(vkCreateDescriptorPool(gpu->device, &pool_info, NULL, pool));
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = *pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
    VkDescriptorSet set;
    GPU_CHECK(vkAllocateDescriptorSets(gpu->device, &info, &set));
    return set;
}

GpuCode gpu_read_code(const char *path) {
    GpuCode code = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return code;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    rewind(file);
    code.words = size > 0 ? malloc((size_t)size) : NULL;
    if (code.words)
        code.word_count = fread(code.words, sizeof *code.words, (size_t)size / 4, file);
    fclose(file);
    return code;
}

VkResult gpu_create_module(const Gpu *gpu, GpuCode code, VkShaderModule *module) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.word_count * sizeof *code.words,
                                     .pCode = code.words};
    return vkCreateShaderModule(gpu->device, &info, NULL, module);
}

const VkSpecializationInfo *gpu_specialize(GpuSpecialization *storage, const uint32_t *values,
                                           uint32_t count) {
    if (count > sizeof storage->entries / sizeof *storage->entries)
        gpu_check(VK_ERROR_TOO_MANY_OBJECTS, __func__);
    for (uint32_t i = 0; i < count; i++)
        storage->entries[i] = (VkSpecializationMapEntry){i, i * sizeof *values, sizeof *values};
    storage->info = (VkSpecializationInfo){count, storage->entries, count * sizeof *values, values};
    return &storage->info;
}
