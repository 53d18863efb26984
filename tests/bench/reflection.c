#include "reflection.h"

#include "support/files.h"

#include <spirv/unified1/spirv.h>

/* Stands in for the length of an array that the module leaves open. */
#define OPEN_LENGTH 64

EntryPoint find_entry_point(Spirv module) {
    EntryPoint entry = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));) {
        if (spirv_opcode(i) == SpvOpEntryPoint && !entry.name) {
            /* Up to compute, Vulkan's bits are in the order of SPIR-V's execution models. */
            entry.stage = i[1] <= SpvExecutionModelGLCompute ? 1u << i[1] : 0;
            entry.name = (const char *)&i[3];
        }
        if (spirv_opcode(i) == SpvOpExecutionMode && i[2] == SpvExecutionModeInputPoints)
            entry.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        if (spirv_opcode(i) == SpvOpExecutionMode && i[2] == SpvExecutionModeInputLines)
            entry.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    }
    return entry;
}

bool has_loop(Spirv module) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));)
        if (spirv_opcode(i) == SpvOpLoopMerge)
            return true;
    return false;
}

static const uint32_t *find_type(Spirv module, uint32_t id) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));) {
        uint32_t opcode = spirv_opcode(i);
        if (((opcode >= SpvOpTypeImage && opcode <= SpvOpTypePointer) ||
             opcode == SpvOpTypeAccelerationStructureKHR) &&
            i[1] == id)
            return i;
    }
    die("a descriptor has the unknown type %u", id);
}

static const uint32_t *find_decoration(Spirv module, uint32_t id, SpvDecoration decoration) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));)
        if (spirv_opcode(i) == SpvOpDecorate && i[1] == id && i[2] == decoration)
            return i;
    return NULL;
}

static uint32_t array_length(Spirv module, const uint32_t *type) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));)
        if (spirv_opcode(type) == SpvOpTypeArray && spirv_opcode(i) == SpvOpConstant &&
            i[2] == type[3])
            return i[3];
    return OPEN_LENGTH;
}

static VkDescriptorType image_descriptor(const uint32_t *image) {
    bool storage = image[7] == 2;
    if (image[3] == SpvDimSubpassData)
        return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (image[3] == SpvDimBuffer)
        return storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                       : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    return storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static VkDescriptorType descriptor_for(Spirv module, const uint32_t *type, uint32_t storage) {
    switch (spirv_opcode(type)) {
    case SpvOpTypeImage:
        return image_descriptor(type);
    case SpvOpTypeSampler:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SpvOpTypeSampledImage:
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR:
        return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default:
        return storage == SpvStorageClassUniform &&
                       !find_decoration(module, type[1], SpvDecorationBufferBlock)
                   ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                   : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
}

static void add_binding(Resources *resources, uint32_t set, VkDescriptorSetLayoutBinding binding) {
    if (set >= MAX_SETS || resources->binding_counts[set] == MAX_BINDINGS)
        die("more than %d sets or %d bindings", MAX_SETS, MAX_BINDINGS);
    for (uint32_t i = 0; i < resources->binding_counts[set]; i++) {
        VkDescriptorSetLayoutBinding *known = &resources->bindings[set][i];
        if (known->binding != binding.binding)
            continue;
        /* HLSL declares a combined image and sampler as two variables. */
        if (known->descriptorType != binding.descriptorType &&
            (known->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
             binding.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER))
            known->descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        return;
    }
    resources->bindings[set][resources->binding_counts[set]++] = binding;
}

void add_resources(Resources *resources, Spirv module) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));) {
        if (spirv_opcode(i) != SpvOpVariable)
            continue;
        const uint32_t *set = find_decoration(module, i[2], SpvDecorationDescriptorSet);
        const uint32_t *binding = find_decoration(module, i[2], SpvDecorationBinding);
        if (!set || !binding)
            continue;
        const uint32_t *type = find_type(module, find_type(module, i[1])[3]);
        uint32_t count = 1;
        while (spirv_opcode(type) == SpvOpTypeArray ||
               spirv_opcode(type) == SpvOpTypeRuntimeArray) {
            count *= array_length(module, type);
            type = find_type(module, type[2]);
        }
        add_binding(resources, set[3],
                    (VkDescriptorSetLayoutBinding){binding[3], descriptor_for(module, type, i[3]),
                                                   count, VK_SHADER_STAGE_ALL, NULL});
    }
}
