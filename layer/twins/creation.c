#include "layer/twins/creation.h"

#include "layer/base/chain.h"
#include "layer/rewrite/batch.h"
#include "layer/rewrite/call.h"
#include "layer/tracking/tracking.h"

#include <string.h>

enum {
    MAX_LINKED_SHADERS = 8 /* a call may link one of each graphics stage */
};

/* A reference to the rewrite that side B is to get; or NULL for the original. */
static Shader *rewrite_for_side_b(Device *device, const StageRecord *own) {
    Shader *shader = NULL;
    for (const Feature *const *it = device->started; own->may_be_refined && *it && !shader; it++)
        if ((*it)->refine_twin)
            shader = (*it)->refine_twin(device, &own->request, own->choice.stage);
    if (!shader && own->rewrite && own->shader == own->rewrite)
        shader = shader_retain(own->rewrite);
    return shader;
}

static void choose_rewrites(Device *device, const PipelineRecord *record) {
    uint64_t start_ns = os_now_ns();
    for (uint32_t i = 0; i < record->stage_count; i++)
        record->twin->stages[i].rewrite = rewrite_for_side_b(device, &record->stages[i]);
    record->twin->hone_ns = os_now_ns() - start_ns;
}

static bool has_other_code(const PipelineRecord *record) {
    for (uint32_t i = 0; i < record->stage_count; i++) {
        const StageRecord *twin = &record->twin->stages[i];
        if (record->stages[i].shader != (twin->rewrite ? twin->rewrite : twin->shader))
            return true;
    }
    return false;
}

static const TrackedPipeline *library_of(const Device *device, VkPipeline handle) {
    return tracked_pipeline(device, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(handle));
}

static bool links_other_code(const Device *device, const PipelineRecord *record) {
    const VkPipelineLibraryCreateInfoKHR *link = info_libraries(&record->original);
    for (uint32_t i = 0; link && i < link->libraryCount; i++) {
        const TrackedPipeline *library = library_of(device, link->pLibraries[i]);
        if (!library || library->twin || library->lacks_twin)
            return true;
    }
    return false;
}

/* Leaves the record with a twin that has its code chosen. True if the sides differ, or may. */
static bool plan_twin(Batch *batch, PipelineRecord *record, Side twins_side) {
    if (!batch_add_twin(batch, record))
        return true;
    if (twins_side == SIDE_B)
        choose_rewrites(batch->device, record);
    /* A binary may have been compiled from a rewrite. */
    return record->forwarding == FORWARDED_BINARY || has_other_code(record) ||
           links_other_code(batch->device, record);
}

/* Binding tables and generated commands refer to a pipeline where the layer cannot swap it. */
static bool can_take_turns(const PipelineRecord *record) {
    PipelineKind kind = record->original.kind;
    return kind != PIPELINE_RAY_TRACING && kind != PIPELINE_RAY_TRACING_NV &&
           record->forwarding != FORWARDED_BINARY &&
           !info_is_indirectly_bindable(&record->original);
}

static bool put_rewrites(Batch *batch, PipelineRecord *twin) {
    for (uint32_t i = 0; i < twin->stage_count; i++) {
        if (twin->stages[i].rewrite) {
            batch_use_rewrites(batch, twin);
            break;
        }
    }
    return twin->forwarding == NOT_FORWARDED;
}

static bool link_twins(Batch *batch, CreateInfo *info) {
    const VkPipelineLibraryCreateInfoKHR *given = info_libraries(info);
    if (!given || given->libraryCount == 0)
        return true;
    VkPipeline *libraries =
        scratch_copy(&batch->scratch, given->pLibraries, given->libraryCount, sizeof(VkPipeline));
    VkPipelineLibraryCreateInfoKHR *link =
        chain_edit(&info->as.compute.pNext, given->sType, &batch->scratch);
    if (!libraries || !link)
        return false;
    link->pLibraries = libraries;
    for (uint32_t i = 0; i < link->libraryCount; i++) {
        const TrackedPipeline *library = library_of(batch->device, libraries[i]);
        if (!library || library->lacks_twin)
            return false;
        if (library->twin)
            libraries[i] = HANDLE_FROM_BITS(VkPipeline, library->twin);
    }
    return true;
}

/* The application's feedback is to describe its own pipeline. */
static bool divert_feedback(Batch *batch, CreateInfo *info) {
    const VkStructureType type = VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO;
    if (!chain_find(info->as.base.pNext, type))
        return true;
    VkPipelineCreationFeedbackCreateInfo *feedback =
        chain_edit(&info->as.compute.pNext, type, &batch->scratch);
    if (!feedback)
        return false;
    VkPipelineCreationFeedback *unread = scratch_array(
        &batch->scratch, 1 + (size_t)feedback->pipelineStageCreationFeedbackCount, sizeof *unread);
    if (!unread)
        return false;
    feedback->pPipelineCreationFeedback = unread;
    feedback->pPipelineStageCreationFeedbacks = unread + 1;
    return true;
}

/* A twin is made alone, and has to be compiled even where the application would not wait. Only an
 * identifier requires the flag that forbids that. */
static bool set_flags(Batch *batch, const PipelineRecord *twin, CreateInfo *info) {
    const VkFlags64 no_compiling = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    VkFlags64 flags = twin->flags & ~(no_compiling | VK_PIPELINE_CREATE_DERIVATIVE_BIT);
    for (uint32_t i = 0; i < twin->stage_count; i++)
        if (twin->stages[i].route == ROUTE_IDENTIFIER && !twin->stages[i].rewrite)
            flags |= no_compiling;
    return flags == twin->flags || info_set_flags(info, flags, &batch->scratch);
}

/* False if the record can have no twin. */
static bool describe_twin(Batch *batch, const PipelineRecord *record, CreateInfo *info) {
    if (!record->twin || !can_take_turns(record) || !put_rewrites(batch, record->twin))
        return false;
    *info = *record->twin->info;
    if (info->kind == PIPELINE_SHADER_OBJECT)
        return true;
    return link_twins(batch, info) && divert_feedback(batch, info) &&
           set_flags(batch, record->twin, info);
}

/* The application's cache and allocator are left out: it knows nothing of twins. */
static bool call_for_twins(Batch *batch, PipelineRecord *const *records, uint32_t count) {
    PipelineKind kind = records[0]->original.kind;
    char *infos = scratch_array(&batch->scratch, count, info_size(kind));
    uint64_t *handles = scratch_array(&batch->scratch, count, sizeof *handles);
    if (!infos || !handles)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        CreateInfo info;
        if (!describe_twin(batch, records[i], &info))
            return false;
        memcpy(infos + i * info_size(kind), &info.as, info_size(kind));
    }
    Call call = {batch->device, kind, .count = count, .infos = infos, .handles = handles};
    uint64_t start_ns = os_now_ns();
    bool is_created = call_down(&call) == VK_SUCCESS;
    uint64_t driver_ns = os_now_ns() - start_ns;
    for (uint32_t i = 0; i < count; i++) {
        records[i]->twin->handle = handles[i];
        records[i]->twin->driver_ns += driver_ns / count;
        if (!is_created)
            call_destroy(&call, handles[i]);
    }
    return is_created;
}

/* Either all of them get a twin, or none does. */
static void create_together(Batch *batch, PipelineRecord *const *records, uint32_t count,
                            Side twins_side) {
    bool sides_differ = false;
    for (uint32_t i = 0; i < count; i++)
        sides_differ |= plan_twin(batch, records[i], twins_side);
    if (sides_differ && call_for_twins(batch, records, count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        batch_drop_twin(batch, records[i]);
        records[i]->lacks_twin = sides_differ;
    }
}

static bool is_linked_shader(const PipelineRecord *record) {
    return record->original.kind == PIPELINE_SHADER_OBJECT &&
           record->original.as.object.flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
}

void create_twins(Batch *batch, Side twins_side) {
    PipelineRecord *linked[MAX_LINKED_SHADERS];
    uint32_t linked_count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        PipelineRecord *record = &batch->records[i];
        if (!record->handle)
            continue;
        if (is_linked_shader(record) && linked_count < MAX_LINKED_SHADERS)
            linked[linked_count++] = record;
        else
            create_together(batch, &record, 1, twins_side);
    }
    if (linked_count > 0)
        create_together(batch, linked, linked_count, twins_side);
}

void destroy_twin(const TrackedPipeline *pipeline) {
    PipelineKind kind = pipeline->is_shader_object ? PIPELINE_SHADER_OBJECT : PIPELINE_COMPUTE;
    call_destroy(&(Call){.device = pipeline->device, .kind = kind}, pipeline->twin);
}
