#include "layer/rewrite/batch.h"

#include "layer/base/chain.h"
#include "layer/rewrite/identifiers.h"
#include "layer/rewrite/modules.h"

#include <stdlib.h>

/* Takes over the reference. */
static Shader *refined(Device *device, Shader *shader, VkShaderStageFlagBits stage) {
    for (const Feature *const *it = device->started; *it; it++) {
        Shader *better = (*it)->refine ? (*it)->refine(device, shader, stage) : NULL;
        if (better) {
            shader_release(shader);
            return better;
        }
    }
    return shader;
}

/* An identifier stands for the shared rewrite, whatever the flags of its pipelines. */
static Shader *choose_shader(const Batch *batch, VkFlags64 flags, Source *source,
                             const StageChoice *choice) {
    bool disables_optimization = flags & VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT;
    if (batch->code == BATCH_ORIGINAL_CODE ||
        (disables_optimization && !rewriter_of(batch->device)->uses_identifiers &&
         source->shared->outcome != SHADER_REPLACED))
        return shader_retain(source->original);
    if (disables_optimization || choice->may_be_looked_up)
        return shader_retain(source->shared);
    return refined(batch->device, variant_acquire(batch->device, source, choice), choice->stage);
}

/* Charges Hone's time to the pipeline. */
static void record_choice(Batch *batch, PipelineRecord *record, StageRecord *stage, Source *source,
                          StageChoice choice) {
    uint64_t start_ns = os_now_ns();
    stage->choice = choice;
    stage->shader = choose_shader(batch, record->flags, source, &choice);
    record->hone_ns += os_now_ns() - start_ns + atomic_exchange(&source->unbilled_ns, 0);
    batch->has_rewritten_code |= stage->shader != source->original;
}

/* A variant has no use for its values, and without them a driver sees that it has compiled the same
 * stage before. But a pipeline made from binaries has to repeat the create info that produced them.
 */
static void drop_baked_values(const Batch *batch, const StageRecord *stage, const Source *source,
                              const VkSpecializationInfo **values) {
    if (stage->shader != source->shared && stage->shader != source->original &&
        !rewriter_of(batch->device)->uses_binaries)
        *values = NULL;
}

static StageChoice choice_of(Device *device, const VkPipelineShaderStageCreateInfo *info,
                             const Source *source, bool was_identified) {
    return (StageChoice){info->stage, info->pName, info->pSpecializationInfo,
                         identifiers_may_look_up(device, info, source, was_identified)};
}

/* A module of the layer's own takes the place of the application's, for this call. */
static void prepare_module(Batch *batch, PipelineRecord *record, StageRecord *stage,
                           VkPipelineShaderStageCreateInfo *info) {
    ModuleUse use = module_use(batch->device, info->module, &batch->scratch);
    if (!use.source) {
        record->forwarding = FORWARDED_OUT_OF_MEMORY;
        return;
    }
    stage->module_name = use.name;
    record_choice(batch, record, stage, use.source,
                  choice_of(batch->device, info, use.source, use.was_identified));
    uint64_t start_ns = os_now_ns();
    if (stage->shader != use.source->shared)
        stage->private_module = module_create_private(batch->device, stage->shader, use.name);
    record->driver_ns += os_now_ns() - start_ns;

    if (stage->private_module) {
        info->module = stage->private_module;
    } else {
        shader_release(stage->shader);
        stage->shader = shader_retain(use.source->shared);
    }
    drop_baked_values(batch, stage, use.source, &info->pSpecializationInfo);
    source_release(batch->device, use.source);
}

/* For code that comes without a module. */
static Source *acquire_loose(Batch *batch, PipelineRecord *record, const void *code, size_t size) {
    Source *source = source_acquire_loose(batch->device, code, size);
    if (!source)
        record->forwarding = FORWARDED_OUT_OF_MEMORY;
    return source;
}

static void prepare_chained_code(Batch *batch, PipelineRecord *record, StageRecord *stage,
                                 VkPipelineShaderStageCreateInfo *info) {
    VkShaderModuleCreateInfo *module =
        chain_edit(&info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, &batch->scratch);
    if (!module) {
        record->forwarding = FORWARDED_UNKNOWN_STRUCT;
        return;
    }
    Source *source = acquire_loose(batch, record, module->pCode, module->codeSize);
    if (!source)
        return;
    record_choice(batch, record, stage, source, choice_of(batch->device, info, source, false));
    if (stage->shader != source->original) {
        module->pCode = stage->shader->words;
        module->codeSize = stage->shader->size;
    }
    drop_baked_values(batch, stage, source, &info->pSpecializationInfo);
    source_release(batch->device, source);
}

static bool allocate_stages(Batch *batch, PipelineRecord *record, uint32_t count) {
    record->stages = scratch_array(&batch->scratch, count, sizeof *record->stages);
    if (record->stages)
        record->stage_count = count;
    else
        record->forwarding = FORWARDED_OUT_OF_MEMORY;
    return record->stages;
}

static void prepare_stages(Batch *batch, PipelineRecord *record,
                           VkPipelineShaderStageCreateInfo *infos, uint32_t count) {
    if (!allocate_stages(batch, record, count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        record->stages[i].stage = infos[i].stage;
        identifiers_note_lookup(batch->device, &infos[i]);
        if (infos[i].module)
            prepare_module(batch, record, &record->stages[i], &infos[i]);
        else if (chain_find(infos[i].pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO))
            prepare_chained_code(batch, record, &record->stages[i], &infos[i]);
        else
            record->forwarding = FORWARDED_IDENTIFIER;
    }
}

static void prepare_stage_array(Batch *batch, PipelineRecord *record,
                                const VkPipelineShaderStageCreateInfo **infos, uint32_t count) {
    if (count == 0)
        return;
    VkPipelineShaderStageCreateInfo *copy =
        scratch_copy(&batch->scratch, *infos, count, sizeof *copy);
    if (!copy) {
        record->forwarding = FORWARDED_OUT_OF_MEMORY;
        return;
    }
    *infos = copy;
    prepare_stages(batch, record, copy, count);
}

/* Reads what all kinds of pipeline have in common. False if the stages must not be read. */
static bool begin_pipeline(PipelineRecord *record, const void *chain, VkPipelineCreateFlags flags) {
    const VkPipelineCreateFlags2CreateInfoKHR *flags2 =
        chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    record->flags = flags2 ? flags2->flags : flags;

    const VkPipelineBinaryInfoKHR *binaries =
        chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    /* The first group repeats the pipeline's own stages, and has to go on matching them. */
    const VkGraphicsPipelineShaderGroupsCreateInfoNV *groups =
        chain_find(chain, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
    if (binaries && binaries->binaryCount > 0)
        record->forwarding = FORWARDED_BINARY;
    else if (groups && groups->groupCount > 0)
        record->forwarding = FORWARDED_SHADER_GROUPS;
    return record->forwarding == NOT_FORWARDED;
}

/* In a library without shader state, or a link of libraries, pStages may be anything. */
static bool has_shader_state(const VkGraphicsPipelineCreateInfo *info, VkFlags64 flags) {
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    const VkPipelineLibraryCreateInfoKHR *link =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    return !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && !(link && link->libraryCount > 0);
}

static void prepare_compute(Batch *batch, PipelineRecord *record, void *copy) {
    VkComputePipelineCreateInfo *info = copy;
    if (begin_pipeline(record, info->pNext, info->flags))
        prepare_stages(batch, record, &info->stage, 1);
}

static void prepare_graphics(Batch *batch, PipelineRecord *record, void *copy) {
    VkGraphicsPipelineCreateInfo *info = copy;
    if (begin_pipeline(record, info->pNext, info->flags) && has_shader_state(info, record->flags))
        prepare_stage_array(batch, record, &info->pStages, info->stageCount);
}

static void prepare_ray_tracing(Batch *batch, PipelineRecord *record, void *copy) {
    VkRayTracingPipelineCreateInfoKHR *info = copy;
    if (begin_pipeline(record, info->pNext, info->flags))
        prepare_stage_array(batch, record, &info->pStages, info->stageCount);
}

static void prepare_ray_tracing_nv(Batch *batch, PipelineRecord *record, void *copy) {
    VkRayTracingPipelineCreateInfoNV *info = copy;
    if (begin_pipeline(record, info->pNext, info->flags))
        prepare_stage_array(batch, record, &info->pStages, info->stageCount);
}

static void prepare_shader_object(Batch *batch, PipelineRecord *record, void *copy) {
    VkShaderCreateInfoEXT *info = copy;
    if (!allocate_stages(batch, record, 1))
        return;
    StageRecord *stage = record->stages;
    stage->stage = info->stage;
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT) {
        record->forwarding = FORWARDED_BINARY;
        return;
    }
    Source *source = acquire_loose(batch, record, info->pCode, info->codeSize);
    if (!source)
        return;
    record_choice(batch, record, stage, source,
                  (StageChoice){info->stage, info->pName, info->pSpecializationInfo, false});
    if (stage->shader != source->original) {
        info->pCode = stage->shader->words;
        info->codeSize = stage->shader->size;
    }
    drop_baked_values(batch, stage, source, &info->pSpecializationInfo);
    source_release(batch->device, source);
}

static const struct {
    size_t info_size;
    void (*prepare)(Batch *batch, PipelineRecord *record, void *copy);
} kinds[] = {
    [PIPELINE_COMPUTE] = {sizeof(VkComputePipelineCreateInfo), prepare_compute},
    [PIPELINE_GRAPHICS] = {sizeof(VkGraphicsPipelineCreateInfo), prepare_graphics},
    [PIPELINE_RAY_TRACING] = {sizeof(VkRayTracingPipelineCreateInfoKHR), prepare_ray_tracing},
    [PIPELINE_RAY_TRACING_NV] = {sizeof(VkRayTracingPipelineCreateInfoNV), prepare_ray_tracing_nv},
    [PIPELINE_SHADER_OBJECT] = {sizeof(VkShaderCreateInfoEXT), prepare_shader_object},
};

Batch *batch_prepare(Device *device, PipelineKind kind, const void *infos, uint32_t count,
                     BatchCode code) {
    Batch *batch = malloc(sizeof *batch);
    if (!batch)
        return NULL;
    *batch = (Batch){.device = device, .code = code};
    batch->infos = scratch_copy(&batch->scratch, infos, count, kinds[kind].info_size);
    batch->records = scratch_array(&batch->scratch, count, sizeof *batch->records);
    if (!batch->infos || !batch->records) {
        scratch_free(&batch->scratch);
        free(batch);
        return NULL;
    }
    batch->count = count;
    for (uint32_t i = 0; i < count; i++) {
        void *info = (char *)batch->infos + i * kinds[kind].info_size;
        batch->records[i] = (PipelineRecord){
            .kind = kind, .info = info, .forwarding = NOT_FORWARDED, .batch_size = count};
        kinds[kind].prepare(batch, &batch->records[i], info);
    }
    return batch;
}

void batch_free(Batch *batch) {
    if (!batch)
        return;
    Device *device = batch->device;
    for (uint32_t i = 0; i < batch->count; i++) {
        for (uint32_t k = 0; k < batch->records[i].stage_count; k++) {
            const StageRecord *stage = &batch->records[i].stages[k];
            if (stage->private_module)
                device->next.DestroyShaderModule(device->handle, stage->private_module, NULL);
            shader_release(stage->shader);
        }
    }
    scratch_free(&batch->scratch);
    free(batch);
}
