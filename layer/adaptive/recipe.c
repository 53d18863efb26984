#include "layer/adaptive/recipe.h"

#include "layer/adaptive/adaptive.h"
#include "layer/batch.h"
#include "layer/chain.h"
#include "layer/modules.h"
#include "layer/profile/tracker.h"

#include <stdlib.h>
#include <string.h>

static void release_layout(void *state) {
    Layout *layout = *(Layout **)state;
    if (--layout->references > 0)
        return;
    layout->device->next.DestroyPipelineLayout(layout->device->handle, layout->twin, NULL);
    free(layout);
}

static bool has_compute_push_constants(const VkPipelineLayoutCreateInfo *info) {
    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; i < info->pushConstantRangeCount; i++)
        stages |= info->pPushConstantRanges[i].stageFlags;
    return stages & VK_SHADER_STAGE_COMPUTE_BIT;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_layout(VkDevice handle,
                                                    const VkPipelineLayoutCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkPipelineLayout *created) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreatePipelineLayout(handle, info, allocator, created);
    Layout *layout =
        result == VK_SUCCESS && has_compute_push_constants(info) ? malloc(sizeof *layout) : NULL;
    if (!layout)
        return result;
    *layout = (Layout){device, .references = 1};
    if (device->next.CreatePipelineLayout(handle, info, NULL, &layout->twin) != VK_SUCCESS)
        free(layout);
    else if (!lookup_add(&device->adaptive->layouts, HANDLE_BITS(*created), &layout))
        release_layout(&layout);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_layout(VkDevice handle, VkPipelineLayout destroyed,
                                                 const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    Layout *layout;
    if (lookup_remove(&device->adaptive->layouts, HANDLE_BITS(destroyed), &layout))
        release_layout(&layout);
    device->next.DestroyPipelineLayout(handle, destroyed, allocator);
}

static bool start(Device *device, const VkDeviceCreateInfo *info) {
    if (!device_has_tracker(device, info) || !device->adaptive)
        return false;
    lookup_init(&device->adaptive->layouts, sizeof(Layout *));
    return true;
}

static void stop(Device *device) {
    lookup_free(&device->adaptive->layouts, release_layout);
}

static const Hook hooks[] = {
    HOOK(CreatePipelineLayout, create_layout),
    HOOK(DestroyPipelineLayout, destroy_layout),
    {0},
};

const Feature layout_feature = {
    .start = start,
    .stop = stop,
    .hooks = hooks,
};

/* A pipeline with a flag that is in neither set gets no variants. */
static const VkFlags64 copied_flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT |
                                      VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT |
                                      VK_PIPELINE_CREATE_NO_PROTECTED_ACCESS_BIT_EXT;
static const VkFlags64 dropped_flags =
    VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT | VK_PIPELINE_CREATE_DERIVATIVE_BIT |
    VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
    VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
    VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

/* False if the chain has a struct whose bearing on a variant is not known. */
static bool copy_chain(const void **chain, Scratch *scratch) {
    const void *copies = NULL;
    for_each_in_chain(link, *chain) {
        switch ((int)link->sType) {
        case VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR:
        case VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO:
        case VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO:
        case VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT:
            break;
        case VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT:
        case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO: {
            VkBaseInStructure *copy =
                scratch_copy(scratch, link, 1, chain_struct_size(link->sType));
            if (!copy)
                return false;
            copy->pNext = copies;
            copies = copy;
            break;
        }
        default:
            return false;
        }
    }
    *chain = copies;
    return true;
}

static bool copy_specialization(const VkSpecializationInfo **values, Scratch *scratch) {
    const VkSpecializationInfo *given = *values;
    *values = NULL;
    if (!given || given->mapEntryCount == 0 || given->dataSize == 0)
        return true;
    VkSpecializationInfo *copy = scratch_copy(scratch, given, 1, sizeof *copy);
    if (!copy)
        return false;
    copy->pMapEntries =
        scratch_copy(scratch, given->pMapEntries, given->mapEntryCount, sizeof *copy->pMapEntries);
    copy->pData = scratch_copy(scratch, given->pData, given->dataSize, 1);
    *values = copy;
    return copy->pMapEntries && copy->pData;
}

static bool copy_info(Recipe *recipe) {
    VkPipelineShaderStageCreateInfo *stage = &recipe->info.stage;
    stage->pName = scratch_copy(&recipe->scratch, stage->pName, strlen(stage->pName) + 1, 1);
    return stage->pName && copy_chain(&recipe->info.pNext, &recipe->scratch) &&
           copy_chain(&stage->pNext, &recipe->scratch) &&
           copy_specialization(&stage->pSpecializationInfo, &recipe->scratch);
}

static bool may_rewrite(const PipelineRecord *record) {
    if (record->kind != PIPELINE_COMPUTE || record->forwarding != NOT_FORWARDED ||
        record->flags & ~(copied_flags | dropped_flags))
        return false;
    const StageRecord *stage = record->stages;
    return stage->stage == VK_SHADER_STAGE_COMPUTE_BIT && stage->shader && stage->shader->words &&
           stage->shader->outcome != SHADER_SKIPPED && stage->shader->outcome != SHADER_REPLACED;
}

bool recipe_init(Device *device, Recipe *recipe, const PipelineRecord *record) {
    if (!may_rewrite(record))
        return false;
    *recipe = (Recipe){.info = *(const VkComputePipelineCreateInfo *)record->info};
    Layout **layout = lookup_find(&device->adaptive->layouts, HANDLE_BITS(recipe->info.layout));
    if (!layout || !copy_info(recipe)) {
        scratch_free(&recipe->scratch);
        return false;
    }
    recipe->shader = shader_retain(record->stages->shader);
    recipe->layout = *layout;
    recipe->layout->references++;
    recipe->info.layout = recipe->layout->twin;
    recipe->info.flags = (VkPipelineCreateFlags)(record->flags & copied_flags);
    recipe->info.basePipelineHandle = VK_NULL_HANDLE;
    recipe->info.basePipelineIndex = -1;
    return true;
}

void recipe_free(Recipe *recipe) {
    shader_release(recipe->shader);
    release_layout(&recipe->layout);
    scratch_free(&recipe->scratch);
}

static HoneOptions options_for(const Device *device, const Recipe *recipe) {
    HoneOptions options = device->options;
    options.entry_point = recipe->info.stage.pName;
    options.stage = HONE_STAGE_COMPUTE;
    return options;
}

uint64_t recipe_decisive_words(const Device *device, const Recipe *recipe) {
    HoneOptions options = options_for(device, recipe);
    options.find_decisive_push_words = true;
    HoneOutput output;
    shader_release(shader_optimize(recipe->shader, &options, &output));
    return output.decisive_push_words;
}

Shader *recipe_bake(const Device *device, const Recipe *recipe, const PushWords *values,
                    HoneOutput *output) {
    HoneOptions options = options_for(device, recipe);
    options.baked_push_words = values->known;
    options.push_words = values->words;
    return shader_optimize(recipe->shader, &options, output);
}

VkPipeline recipe_build(Device *device, const Recipe *recipe, const Shader *shader) {
    VkComputePipelineCreateInfo info = recipe->info;
    info.stage.module = module_create_private(device, shader, NULL);
    if (!info.stage.module)
        return VK_NULL_HANDLE;
    VkPipeline pipeline;
    VkResult result = device->next.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info,
                                                          NULL, &pipeline);
    device->next.DestroyShaderModule(device->handle, info.stage.module, NULL);
    return result == VK_SUCCESS ? pipeline : VK_NULL_HANDLE;
}
