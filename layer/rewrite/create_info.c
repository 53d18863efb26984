#include "layer/rewrite/create_info.h"

#include "layer/base/chain.h"

#include <string.h>

#define FLAGS_2_TYPE VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR
#define INDIRECT_PIPELINE_BITS (UINT64_C(1) << 18 | UINT64_C(1) << 38) /* NV's and EXT's */
#define INDIRECT_SHADER_BIT 0x80u

/* Where each kind has what. All pipelines start as a compute pipeline does, up to the flags; the
 * others go on as a graphics pipeline does, up to the stages. */
static const struct {
    size_t size, base_handle, base_index;
} layouts[] = {
#define LAYOUT(Type)                                                                               \
    { sizeof(Type), offsetof(Type, basePipelineHandle), offsetof(Type, basePipelineIndex) }
    [PIPELINE_COMPUTE] = LAYOUT(VkComputePipelineCreateInfo),
    [PIPELINE_GRAPHICS] = LAYOUT(VkGraphicsPipelineCreateInfo),
    [PIPELINE_RAY_TRACING] = LAYOUT(VkRayTracingPipelineCreateInfoKHR),
    [PIPELINE_RAY_TRACING_NV] = LAYOUT(VkRayTracingPipelineCreateInfoNV),
    [PIPELINE_SHADER_OBJECT] = {sizeof(VkShaderCreateInfoEXT), 0, 0},
#undef LAYOUT
};

size_t info_size(PipelineKind kind) {
    return layouts[kind].size;
}

CreateInfo info_at(PipelineKind kind, const void *infos, uint32_t index) {
    CreateInfo info = {.kind = kind};
    memcpy(&info.as, (const char *)infos + index * info_size(kind), info_size(kind));
    return info;
}

VkFlags64 info_flags(const CreateInfo *info) {
    if (info->kind == PIPELINE_SHADER_OBJECT)
        return 0;
    const VkPipelineCreateFlags2CreateInfoKHR *flags2 =
        chain_find(info->as.base.pNext, FLAGS_2_TYPE);
    return flags2 ? flags2->flags : info->as.compute.flags;
}

bool info_is_indirectly_bindable(const CreateInfo *info) {
    if (info->kind == PIPELINE_SHADER_OBJECT)
        return info->as.object.flags & INDIRECT_SHADER_BIT;
    return info_flags(info) & INDIRECT_PIPELINE_BITS;
}

const VkPipelineLibraryCreateInfoKHR *info_libraries(const CreateInfo *info) {
    if (info->kind == PIPELINE_RAY_TRACING)
        return info->as.ray_tracing.pLibraryInfo;
    return chain_find(info->as.base.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

bool info_set_flags(CreateInfo *info, VkFlags64 flags, Scratch *scratch) {
    if (!chain_find(info->as.base.pNext, FLAGS_2_TYPE)) {
        info->as.compute.flags = (VkPipelineCreateFlags)flags;
        return true;
    }
    VkPipelineCreateFlags2CreateInfoKHR *flags2 =
        chain_edit(&info->as.compute.pNext, FLAGS_2_TYPE, scratch);
    if (flags2)
        flags2->flags = flags;
    return flags2;
}

bool info_is_part(const CreateInfo *info) {
    const VkPipelineLibraryCreateInfoKHR *link = info_libraries(info);
    return info_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ||
           (link && link->libraryCount > 0);
}

/* In a library without shader state, or a link of libraries, pStages may be anything. */
static bool has_shader_state(const CreateInfo *info) {
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts = chain_find(
        info->as.base.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return !info_is_part(info);
}

const VkPipelineShaderStageCreateInfo *info_stages(const CreateInfo *info, uint32_t *count) {
    if (info->kind == PIPELINE_COMPUTE) {
        *count = 1;
        return &info->as.compute.stage;
    }
    bool has_stages = info->kind != PIPELINE_GRAPHICS || has_shader_state(info);
    *count = has_stages ? info->as.graphics.stageCount : 0;
    return *count ? info->as.graphics.pStages : NULL;
}

VkPipelineShaderStageCreateInfo *info_edit_stages(CreateInfo *info, Scratch *scratch) {
    if (info->kind == PIPELINE_COMPUTE)
        return &info->as.compute.stage;
    VkGraphicsPipelineCreateInfo *staged = &info->as.graphics;
    VkPipelineShaderStageCreateInfo *copy =
        scratch_copy(scratch, staged->pStages, staged->stageCount, sizeof *copy);
    if (copy)
        staged->pStages = copy;
    return copy;
}

int32_t info_base_index(const CreateInfo *info) {
    int32_t index = -1;
    if (info_flags(info) & VK_PIPELINE_CREATE_DERIVATIVE_BIT)
        memcpy(&index, (const char *)&info->as + layouts[info->kind].base_index, sizeof index);
    return index;
}

void info_set_base(CreateInfo *info, VkPipeline handle, int32_t index) {
    uint64_t bits = HANDLE_BITS(handle);
    memcpy((char *)&info->as + layouts[info->kind].base_handle, &bits, sizeof bits);
    memcpy((char *)&info->as + layouts[info->kind].base_index, &index, sizeof index);
}
