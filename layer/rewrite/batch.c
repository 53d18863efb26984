#include "layer/rewrite/batch.h"

#include "layer/base/chain.h"
#include "layer/rewrite/identifiers.h"
#include "layer/rewrite/intake.h"
#include "layer/rewrite/modules.h"
#include "layer/rewrite/rewrites.h"

#include <stdlib.h>

enum {
    LAST_BEFORE_RASTERIZATION = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT |
                                VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT |
                                VK_SHADER_STAGE_GEOMETRY_BIT,
    BEFORE_RASTERIZATION = LAST_BEFORE_RASTERIZATION | VK_SHADER_STAGE_TASK_BIT_EXT |
                           VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT
};

static void take_code(Batch *batch, StageRecord *stage, const void *words, size_t size) {
    stage->route = ROUTE_CODE;
    stage->request.code = (Code){words, size};
    stage->request.source = source_acquire(batch->device, stage->request.code);
}

static bool disables_robustness(const void *chain) {
    const VkPipelineRobustnessCreateInfoEXT *robustness =
        chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    return robustness &&
           robustness->uniformBuffers == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
}

static void find_source(Batch *batch, StageRecord *stage, const void *pipeline_chain,
                        const VkPipelineShaderStageCreateInfo *info) {
    const VkShaderModuleCreateInfo *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    stage->choice =
        (StageChoice){info->stage, info->pName, info->pSpecializationInfo,
                      disables_robustness(pipeline_chain) || disables_robustness(info->pNext)};
    if (info->module) {
        ModuleUse use = module_use(batch->device, info->module, &batch->scratch);
        stage->request = (Request){.source = use.source, .code = use.code};
        stage->module_name = use.name;
    } else if (chained) {
        take_code(batch, stage, chained->pCode, chained->codeSize);
    } else {
        stage->route = ROUTE_IDENTIFIER;
        stage->request.source = identifiers_find_source(batch->device, info);
    }
}

static bool allocate_stages(Batch *batch, PipelineRecord *record, uint32_t count) {
    record->stages = scratch_array(&batch->scratch, count, sizeof *record->stages);
    if (record->stages)
        record->stage_count = count;
    else
        record->forwarding = FORWARDED_OUT_OF_MEMORY;
    return record->stages;
}

static void read_shader_object(Batch *batch, PipelineRecord *record) {
    const VkShaderCreateInfoEXT *info = &record->original.as.object;
    if (!allocate_stages(batch, record, 1))
        return;
    record->stages->choice =
        (StageChoice){info->stage, info->pName, info->pSpecializationInfo, false};
    if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
        take_code(batch, record->stages, info->pCode, info->codeSize);
    else
        record->forwarding = FORWARDED_BINARY;
}

static void read_pipeline(Batch *batch, PipelineRecord *record) {
    const void *chain = record->original.as.base.pNext;
    const VkPipelineBinaryInfoKHR *binaries =
        chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    /* The first group repeats the pipeline's own stages, and has to go on matching them. */
    const VkGraphicsPipelineShaderGroupsCreateInfoNV *groups =
        chain_find(chain, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
    if (binaries && binaries->binaryCount > 0) {
        record->forwarding = FORWARDED_BINARY;
    } else if (groups && groups->groupCount > 0) {
        record->forwarding = FORWARDED_SHADER_GROUPS;
    } else {
        uint32_t count;
        const VkPipelineShaderStageCreateInfo *infos = info_stages(&record->original, &count);
        if (count && allocate_stages(batch, record, count))
            for (uint32_t i = 0; i < count; i++)
                find_source(batch, &record->stages[i], chain, &infos[i]);
    }
}

/* Whether a later stage might compute a position or a depth from any of this one's outputs. */
static bool may_feed_positions(const PipelineRecord *record, VkShaderStageFlagBits stage) {
    if (!(stage & BEFORE_RASTERIZATION))
        return false;
    if (!(stage & LAST_BEFORE_RASTERIZATION) || record->original.kind == PIPELINE_SHADER_OBJECT)
        return true;
    bool knows_the_rest = !info_is_part(&record->original);
    for (const StageRecord *it = record->stages; it < record->stages + record->stage_count; it++) {
        const Source *source = it->request.source;
        if (it->choice.stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
            if (!source || source->interface.writes_depth)
                return true;
            knows_the_rest = true;
        } else if (it->choice.stage & LAST_BEFORE_RASTERIZATION && it->choice.stage > stage) {
            return true;
        }
    }
    return !knows_the_rest;
}

static Shader *refined(Device *device, const StageRecord *stage) {
    Shader *shader = NULL;
    for (const Feature *const *it = device->started; *it && !shader; it++)
        if ((*it)->refine)
            shader = (*it)->refine(device, &stage->request, stage->choice.stage);
    return shader;
}

/* As rewrites.h answers. */
static Shader *best_rewrite(Device *device, const PipelineRecord *record, StageRecord *stage) {
    Source *source = stage->request.source;
    if (source->replacement)
        return shader_retain(source->replacement);
    if (!source_may_be_rewritten(source) ||
        record->flags & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT)
        return shader_retain(source->original);
    if (source->original->has_free_floats && may_feed_positions(record, stage->choice.stage))
        return rewrite_in_place(device, source, stage->request.code);
    stage->may_be_refined = true;
    Shader *shader = refined(device, stage);
    return shader ? shader : rewrite_worthwhile(device, &stage->request);
}

static void choose_rewrite(Batch *batch, PipelineRecord *record, StageRecord *stage) {
    Device *device = batch->device;
    Source *source = stage->request.source;
    Shader *shader = NULL;
    if (source) {
        if (stage->route != ROUTE_MODULE)
            source_keep_loose(device, source);
        stage->request =
            request_for_stage(device, source, stage->request.code, &stage->choice, &batch->scratch);
        shader = best_rewrite(device, record, stage);
    }
    if (stage->route == ROUTE_IDENTIFIER)
        stage->lacks_code = !shader && rewriter_of(device)->is_asked_to_rewrite;
    else if (!source && record->forwarding == NOT_FORWARDED)
        record->forwarding = FORWARDED_OUT_OF_MEMORY;
    if (shader && worth_offering(device, shader))
        stage->rewrite = shader;
    else
        shader_release(shader);
}

/* Keys, binaries and memory requirements that come from a create info have to describe the pipeline
 * that is later made from it, whatever the driver's caches hold by then. */
static bool can_ask(const Device *device, const PipelineRecord *record) {
    const Rewriter *rewriter = rewriter_of(device);
    return rewriter->can_ask && !rewriter->uses_binaries &&
           record->original.kind != PIPELINE_SHADER_OBJECT &&
           !info_is_indirectly_bindable(&record->original);
}

static Worth worth_of_stage(const StageRecord *stage) {
    if (stage->lacks_code)
        return WORTH_ASKED_FOR;
    return stage->rewrite ? stage->rewrite->worth : WORTH_NOTHING;
}

static void choose_offer(const Device *device, PipelineRecord *record) {
    bool has_rewrite = false, is_looked_up = false;
    Worth worth = WORTH_NOTHING;
    for (const StageRecord *it = record->stages; it < record->stages + record->stage_count; it++) {
        if (worth_of_stage(it) > worth)
            worth = worth_of_stage(it);
        has_rewrite |= it->rewrite || it->lacks_code;
        is_looked_up |= it->route == ROUTE_IDENTIFIER;
    }
    if (has_rewrite)
        record->offer = worth_offer(device, worth, can_ask(device, record), &record->forwarding);
    else if (is_looked_up)
        record->forwarding = FORWARDED_IDENTIFIER;
}

static void prepare(Batch *batch, PipelineRecord *record) {
    uint64_t start_ns = os_now_ns();
    record->flags = info_flags(&record->original);
    if (record->original.kind == PIPELINE_SHADER_OBJECT)
        read_shader_object(batch, record);
    else
        read_pipeline(batch, record);
    for (uint32_t i = 0; i < record->stage_count; i++)
        choose_rewrite(batch, record, &record->stages[i]);
    choose_offer(batch->device, record);
    batch_use_original(record);
    record->hone_ns = os_now_ns() - start_ns;
    rewriter_of(batch->device)->totals.hone_ns += record->hone_ns;
}

Batch *batch_prepare(Device *device, PipelineKind kind, const void *infos, uint32_t count) {
    Batch *batch = malloc(sizeof *batch);
    if (!batch)
        return NULL;
    *batch = (Batch){.device = device, .count = count};
    batch->records = scratch_array(&batch->scratch, count, sizeof *batch->records);
    if (!batch->records) {
        free(batch);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        batch->records[i] =
            (PipelineRecord){.original = info_at(kind, infos, i), .forwarding = NOT_FORWARDED};
        prepare(batch, &batch->records[i]);
    }
    return batch;
}

/* A variant has no use for its values, and without them a driver sees that it has compiled the same
 * stage before. But a pipeline made from binaries has to repeat the create info that produced them.
 */
static void drop_baked_values(const Batch *batch, const StageRecord *stage,
                              const VkSpecializationInfo **values) {
    if (stage->rewrite->is_baked && !rewriter_of(batch->device)->uses_binaries)
        *values = NULL;
}

/* Returns why not, or NOT_FORWARDED. */
static Forwarding put_rewrite(Batch *batch, StageRecord *stage,
                              VkPipelineShaderStageCreateInfo *info) {
    if (stage->route == ROUTE_CODE) {
        VkShaderModuleCreateInfo *chained =
            chain_edit(&info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, &batch->scratch);
        if (!chained)
            return FORWARDED_UNKNOWN_STRUCT;
        chained->pCode = stage->rewrite->words;
        chained->codeSize = stage->rewrite->size;
    } else {
        stage->private_module =
            module_create_private(batch->device, stage->rewrite, stage->module_name);
        if (!stage->private_module)
            return FORWARDED_DRIVER_REFUSED;
        if (stage->route == ROUTE_IDENTIFIER && !identifiers_remove(info, &batch->scratch))
            return FORWARDED_UNKNOWN_STRUCT;
        info->module = stage->private_module;
    }
    drop_baked_values(batch, stage, &info->pSpecializationInfo);
    return NOT_FORWARDED;
}

static void rewrite_stages(Batch *batch, PipelineRecord *record) {
    VkPipelineShaderStageCreateInfo *infos = info_edit_stages(&record->rewritten, &batch->scratch);
    for (uint32_t i = 0; i < record->stage_count; i++) {
        StageRecord *stage = &record->stages[i];
        if (stage->lacks_code && infos)
            identifiers_make_miss(&infos[i], &batch->scratch);
        if (!stage->rewrite)
            continue;
        Forwarding obstacle =
            infos ? put_rewrite(batch, stage, &infos[i]) : FORWARDED_OUT_OF_MEMORY;
        if (obstacle != NOT_FORWARDED) {
            record->forwarding = obstacle;
            shader_release(stage->rewrite);
            stage->rewrite = NULL;
        }
    }
}

static void rewrite_shader_object(Batch *batch, PipelineRecord *record) {
    VkShaderCreateInfoEXT *info = &record->rewritten.as.object;
    info->pCode = record->stages->rewrite->words;
    info->codeSize = record->stages->rewrite->size;
    drop_baked_values(batch, record->stages, &info->pSpecializationInfo);
}

void batch_use_rewrites(Batch *batch, PipelineRecord *record) {
    if (!record->has_rewritten_info) {
        uint64_t start_ns = os_now_ns();
        record->has_rewritten_info = true;
        record->rewritten = record->original;
        if (record->original.kind == PIPELINE_SHADER_OBJECT)
            rewrite_shader_object(batch, record);
        else
            rewrite_stages(batch, record);
        record->driver_ns += os_now_ns() - start_ns;
    }
    record->info = &record->rewritten;
    for (StageRecord *it = record->stages; it < record->stages + record->stage_count; it++)
        if (it->rewrite)
            it->shader = it->rewrite;
}

void batch_use_original(PipelineRecord *record) {
    record->info = &record->original;
    for (uint32_t i = 0; i < record->stage_count; i++) {
        const Source *source = record->stages[i].request.source;
        record->stages[i].shader = source ? source->original : NULL;
    }
}

PipelineRecord *batch_add_twin(Batch *batch, PipelineRecord *record) {
    PipelineRecord *twin = scratch_array(&batch->scratch, 1, sizeof *twin);
    StageRecord *stages = scratch_array(&batch->scratch, record->stage_count, sizeof *stages);
    if (!twin || !stages)
        return NULL;
    *twin = (PipelineRecord){.original = record->original,
                             .flags = record->flags,
                             .forwarding = NOT_FORWARDED,
                             .stages = stages,
                             .stage_count = record->stage_count};
    for (uint32_t i = 0; i < record->stage_count; i++) {
        const StageRecord *own = &record->stages[i];
        stages[i] =
            (StageRecord){own->choice, own->route, own->request, .module_name = own->module_name};
    }
    batch_use_original(twin);
    record->twin = twin;
    return twin;
}

static void release_rewrites(const Device *device, const PipelineRecord *record) {
    for (uint32_t i = 0; i < record->stage_count; i++) {
        const StageRecord *stage = &record->stages[i];
        if (stage->private_module)
            device->next.DestroyShaderModule(device->handle, stage->private_module, NULL);
        shader_release(stage->rewrite);
    }
}

void batch_drop_twin(Batch *batch, PipelineRecord *record) {
    if (record->twin)
        release_rewrites(batch->device, record->twin);
    record->twin = NULL;
}

void batch_free(Batch *batch) {
    if (!batch)
        return;
    for (uint32_t i = 0; i < batch->count; i++) {
        PipelineRecord *record = &batch->records[i];
        batch_drop_twin(batch, record);
        release_rewrites(batch->device, record);
        for (uint32_t k = 0; k < record->stage_count; k++)
            source_release(batch->device, record->stages[k].request.source);
    }
    scratch_free(&batch->scratch);
    free(batch);
}
