#include "layer/adaptive/recipe.h"

#include "layer/base/chain.h"
#include "layer/rewrite/batch.h"
#include "layer/rewrite/modules.h"
#include "layer/rewrite/rewrites.h"

#include <stdlib.h>
#include <string.h>

/* A pipeline with a flag that is in neither set gets no variants. */
static const VkFlags64 copied_flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT |
                                      VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT |
                                      VK_PIPELINE_CREATE_NO_PROTECTED_ACCESS_BIT_EXT;
static const VkFlags64 dropped_flags =
    VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT | VK_PIPELINE_CREATE_DERIVATIVE_BIT |
    VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
    VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
    VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

static const VkFlags copied_object_flags = VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT |
                                           VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT |
                                           VK_SHADER_CREATE_DISPATCH_BASE_BIT_EXT;

/* False if the chain has a struct whose bearing on a variant is not known. */
static bool copy_chain(const void **chain, Scratch *scratch) {
    const void *copies = NULL;
    for_each_in_chain (link, *chain) {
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

static bool copy_stage(Recipe *recipe, const void **chain, const char **entry_point,
                       const VkSpecializationInfo **values) {
    *entry_point = scratch_copy(&recipe->scratch, *entry_point, strlen(*entry_point) + 1, 1);
    recipe->entry_point = *entry_point;
    return *entry_point && copy_chain(chain, &recipe->scratch) &&
           copy_specialization(values, &recipe->scratch);
}

static bool copy_pipeline(Device *device, Recipe *recipe, const PipelineRecord *record) {
    VkComputePipelineCreateInfo *info = &recipe->pipeline;
    *info = record->info->as.compute;
    recipe->layout = twin_of_pipeline_layout(device, info->layout);
    if (!recipe->layout || record->flags & ~(copied_flags | dropped_flags))
        return false;
    info->layout = recipe->layout->pipeline_layout;
    info->flags = (VkPipelineCreateFlags)(record->flags & copied_flags);
    info->basePipelineHandle = VK_NULL_HANDLE;
    info->basePipelineIndex = -1;
    return copy_chain(&info->pNext, &recipe->scratch) &&
           copy_stage(recipe, &info->stage.pNext, &info->stage.pName,
                      &info->stage.pSpecializationInfo);
}

static bool copy_object(Device *device, Recipe *recipe, const PipelineRecord *record) {
    VkShaderCreateInfoEXT *info = &recipe->object;
    *info = record->info->as.object;
    if (info->flags & ~copied_object_flags ||
        !has_compute_push_constants(info->pPushConstantRanges, info->pushConstantRangeCount))
        return false;
    recipe->layout = twin_of_set_layouts(device, info->pSetLayouts, info->setLayoutCount);
    if (!recipe->layout)
        return false;
    info->pSetLayouts = recipe->layout->part_handles;
    info->pPushConstantRanges =
        scratch_copy(&recipe->scratch, info->pPushConstantRanges, info->pushConstantRangeCount,
                     sizeof(VkPushConstantRange));
    return info->pPushConstantRanges &&
           copy_stage(recipe, &info->pNext, &info->pName, &info->pSpecializationInfo);
}

static bool may_rewrite(const PipelineRecord *record) {
    const StageRecord *stage = record->stages;
    return record->stage_count == 1 && record->forwarding != FORWARDED_UNKNOWN_STRUCT &&
           record->forwarding != FORWARDED_DRIVER_REFUSED &&
           stage->choice.stage == VK_SHADER_STAGE_COMPUTE_BIT && stage->request.code.words &&
           stage->request.source && source_may_be_rewritten(stage->request.source);
}

/* A variant has to prove itself, so it starts from the whole rewrite whatever that is worth. */
static Shader *starting_point(Device *device, const StageRecord *stage) {
    if (stage->shader == stage->rewrite && stage->rewrite->worth > WORTH_NOTHING)
        return shader_retain(stage->rewrite);
    Request request = stage->request;
    request.is_asked_for = true;
    Shader *whole = rewrite_acquire(device, &request, "recipe");
    if (!whole || whole->words)
        return whole;
    uint32_t *words = malloc(request.code.size);
    Shader *copy = words ? shader_derive(whole, SHADER_UNCHANGED,
                                         memcpy(words, request.code.words, request.code.size),
                                         request.code.size)
                         : NULL;
    shader_release(whole);
    return copy;
}

bool recipe_init(Device *device, Recipe *recipe, const PipelineRecord *record) {
    if (!may_rewrite(record))
        return false;
    *recipe = (Recipe){.is_shader_object = record->info->kind == PIPELINE_SHADER_OBJECT};
    bool is_copied = (recipe->is_shader_object ? copy_object(device, recipe, record)
                                               : copy_pipeline(device, recipe, record)) &&
                     (recipe->shader = starting_point(device, record->stages));
    if (!is_copied)
        recipe_free(recipe);
    return is_copied;
}

void recipe_free(Recipe *recipe) {
    shader_release(recipe->shader);
    twin_release(recipe->layout);
    scratch_free(&recipe->scratch);
}

static HoneOptions options_for(const Device *device, const Recipe *recipe) {
    HoneOptions options = device->options;
    options.entry_point = recipe->entry_point;
    options.stage = HONE_STAGE_COMPUTE;
    return options;
}

uint64_t recipe_candidate_words(const Device *device, const Recipe *recipe) {
    HoneOptions options = options_for(device, recipe);
    options.find_decisive_push_words = true;
    HoneOutput output;
    shader_release(shader_optimize(recipe->shader, shader_code(recipe->shader), &options, &output));
    uint64_t shaping = output.float_shaping_push_words & ~output.value_dependent_push_words;
    uint64_t withheld = options.level == HONE_LEVEL_FAST ? 0 : shaping;
    if (withheld)
        log_line(&device->instance->log, LOG_SHADERS,
                 "adaptive %s: only level fast bakes the words that shape floats, %d of %d",
                 recipe->shader->name, os_count_bits(withheld),
                 os_count_bits(output.decisive_push_words));
    return output.decisive_push_words & ~withheld;
}

static bool shapes_floats(const Device *device, const Recipe *recipe, const PushWords *values) {
    HoneOptions options = options_for(device, recipe);
    options.find_decisive_push_words = true;
    options.assumed_push_words = values->known;
    options.push_words = values->words;
    HoneOutput output;
    shader_release(shader_optimize(recipe->shader, shader_code(recipe->shader), &options, &output));
    return values->known & (~output.decisive_push_words | output.float_shaping_push_words);
}

Shader *recipe_bake(const Device *device, const Recipe *recipe, const PushWords *values,
                    HoneOutput *output) {
    HoneOptions options = options_for(device, recipe);
    if (options.level != HONE_LEVEL_FAST && shapes_floats(device, recipe, values)) {
        log_line(&device->instance->log, LOG_SHADERS,
                 "adaptive %s: only level fast bakes these values, which shape floats",
                 recipe->shader->name);
        return NULL;
    }
    options.baked_push_words = values->known;
    options.push_words = values->words;
    return shader_optimize(recipe->shader, shader_code(recipe->shader), &options, output);
}

static uint64_t build_pipeline(Device *device, VkComputePipelineCreateInfo info,
                               const Shader *shader) {
    info.stage.module = module_create_private(device, shader, NULL);
    if (!info.stage.module)
        return 0;
    VkPipeline pipeline;
    VkResult result = device->next.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info,
                                                          NULL, &pipeline);
    device->next.DestroyShaderModule(device->handle, info.stage.module, NULL);
    return result == VK_SUCCESS ? HANDLE_BITS(pipeline) : 0;
}

static uint64_t build_object(const Device *device, VkShaderCreateInfoEXT info,
                             const Shader *shader) {
    info.pCode = shader->words;
    info.codeSize = shader->size;
    VkShaderEXT object;
    VkResult result = device->next.CreateShadersEXT(device->handle, 1, &info, NULL, &object);
    return result == VK_SUCCESS ? HANDLE_BITS(object) : 0;
}

uint64_t recipe_build(Device *device, const Recipe *recipe, const Shader *shader) {
    if (!twin_pin(recipe->layout))
        return 0;
    uint64_t handle = recipe->is_shader_object ? build_object(device, recipe->object, shader)
                                               : build_pipeline(device, recipe->pipeline, shader);
    twin_unpin(recipe->layout);
    return handle;
}

void recipe_destroy_built(const Device *device, const Recipe *recipe, uint64_t handle) {
    if (recipe->is_shader_object)
        device->next.DestroyShaderEXT(device->handle, HANDLE_FROM_BITS(VkShaderEXT, handle), NULL);
    else
        device->next.DestroyPipeline(device->handle, HANDLE_FROM_BITS(VkPipeline, handle), NULL);
}
