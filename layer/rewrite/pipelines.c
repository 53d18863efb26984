#include "layer/rewrite/pipelines.h"

#include "layer/base/chain.h"
#include "layer/rewrite/precompiled.h"
#include "layer/rewrite/summary.h"

#include <string.h>

static void log_unused_rewrites(const Log *log, const PipelineRecord *record) {
    for (uint32_t i = 0; record->forwarding != NOT_FORWARDED && i < record->stage_count; i++) {
        const StageRecord *stage = &record->stages[i];
        if (stage->rewrite && stage->shader != stage->rewrite)
            log_line(log, LOG_SHADERS, "pipeline has the original of %s: %s", stage->rewrite->name,
                     forwarding_name(record->forwarding));
    }
}

/* Tells the other features of each pipeline that came to be, and frees the batch. */
static void finish(Batch *batch) {
    TELL_FEATURES(batch->device, batch_created, batch);
    for (uint32_t i = 0; i < batch->count; i++) {
        const PipelineRecord *record = &batch->records[i];
        if (record->handle) {
            summary_count_pipelines(batch->device, record->forwarding, 1);
            log_unused_rewrites(&batch->device->instance->log, record);
            TELL_FEATURES(batch->device, pipeline_created, record);
        }
    }
    batch_free(batch);
}

/* Gives the records that had no handle those of the call that made them. */
static void take_handles(Batch *batch, uint32_t count) {
    uint64_t driver_ns = os_now_ns() - batch->start_ns;
    for (uint32_t i = 0, taken = 0; taken < count; i++) {
        PipelineRecord *record = &batch->records[i];
        if (!record->handle) {
            record->handle = batch->handles[taken++];
            record->driver_ns += driver_ns / count;
        }
    }
}

static Batch *take_deferred(Device *device, VkDeferredOperationKHR operation) {
    os_lock(&rewriter_of(device)->lock);
    Batch *batch = handle_map_take(&rewriter_of(device)->deferred, HANDLE_BITS(operation));
    os_unlock(&rewriter_of(device)->lock);
    return batch;
}

/* A deferred operation reads its batch until it completes. Storing the batch can fail, so it
 * comes before the call. */
static bool hold_deferred(Device *device, VkDeferredOperationKHR operation, Batch *batch) {
    batch_free(take_deferred(device, operation));
    os_lock(&rewriter_of(device)->lock);
    bool held = handle_map_put(&rewriter_of(device)->deferred, HANDLE_BITS(operation), batch);
    os_unlock(&rewriter_of(device)->lock);
    return held;
}

static void finish_deferred(Device *device, VkDeferredOperationKHR operation) {
    os_lock(&rewriter_of(device)->finishing);
    Batch *batch = take_deferred(device, operation);
    if (batch) {
        take_handles(batch, batch->count);
        finish(batch);
    }
    os_unlock(&rewriter_of(device)->finishing);
}

/* Makes `rest` the call for the records that have no handle yet. False if out of memory. */
static bool gather_rest(Batch *batch, Call *rest) {
    size_t size = info_size(rest->kind);
    char *infos = scratch_array(&batch->scratch, batch->count, size);
    int32_t *places = scratch_array(&batch->scratch, batch->count, sizeof *places);
    if (!infos || !places)
        return false;
    rest->infos = infos;
    rest->count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        places[i] = -1;
        if (batch->records[i].handle)
            continue;
        CreateInfo info = *batch->records[i].info;
        int32_t base = info_base_index(&info);
        if (base >= 0 && (uint32_t)base < i)
            info_set_base(&info, HANDLE_FROM_BITS(VkPipeline, batch->records[base].handle),
                          places[base]);
        places[i] = (int32_t)rest->count;
        memcpy(infos + size * rest->count, &info.as, size);
        rest->count++;
    }
    return true;
}

static void discard(const Call *call, PipelineRecord *record) {
    const VkPipelineCreationFeedbackCreateInfo *feedback = chain_find(
        record->original.as.base.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (feedback && record->handle)
        feedback->pPipelineCreationFeedback->flags = 0;
    call_destroy(call, record->handle);
    record->handle = 0;
}

/* Asking may have made pipelines that come after one at whose failure the call was to end. */
static void hand_over(const Call *call, Batch *batch) {
    bool has_ended = false;
    for (uint32_t i = 0; i < batch->count; i++) {
        PipelineRecord *record = &batch->records[i];
        if (has_ended)
            discard(call, record);
        call->handles[i] = record->handle;
        has_ended |=
            !record->handle && record->flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
    }
}

static VkResult create_rest(const Call *rest, Batch *batch) {
    if (rest->count == 0)
        return VK_SUCCESS;
    /* A layer that rejects the call may leave the handles unwritten. */
    memset(rest->handles, 0, rest->count * sizeof *rest->handles);
    batch->handles = rest->handles;
    batch->start_ns = os_now_ns();
    return call_down(rest);
}

/* Whether a call that failed this way might succeed with the application's own code. */
static bool may_be_refusal(const Batch *batch, VkResult result) {
    bool has_rewrite = false;
    for (uint32_t i = 0; i < batch->count; i++)
        has_rewrite |= batch->records[i].info == &batch->records[i].rewritten;
    return has_rewrite && result < 0 && result != VK_ERROR_OUT_OF_HOST_MEMORY &&
           result != VK_ERROR_OUT_OF_DEVICE_MEMORY && result != VK_ERROR_DEVICE_LOST;
}

/* The whole call is repeated, since its pipelines may refer to each other by index. */
static VkResult create_after_refusal(const Call *call, Batch *batch) {
    Line names = {0};
    for (PipelineRecord *record = batch->records; record < batch->records + batch->count;
         record++) {
        for (uint32_t i = 0; !record->handle && i < record->stage_count; i++)
            if (record->stages[i].shader)
                line_add(&names, " %s", record->stages[i].shader->name);
        discard(call, record);
        batch_use_original(record);
        record->forwarding = FORWARDED_DRIVER_REFUSED;
    }
    Call again = *call;
    again.operation = VK_NULL_HANDLE;
    VkResult result = create_rest(&again, batch);
    take_handles(batch, batch->count);
    if (result >= 0)
        log_warning(&call->device->instance->log,
                    "the driver refused a pipeline with the rewrite of%s", names.text);
    return result == VK_SUCCESS && call->operation ? VK_OPERATION_NOT_DEFERRED_KHR : result;
}

static VkResult create_as_given(const Call *call, Batch *batch) {
    for (uint32_t i = 0; batch && i < batch->count; i++)
        discard(call, &batch->records[i]);
    batch_free(batch);
    summary_count_pipelines(call->device, FORWARDED_OUT_OF_MEMORY, call->count);
    return call_down(call);
}

static VkResult create(const Call *call) {
    if (call->count == 0)
        return call_down(call);
    Device *device = call->device;
    Batch *batch = batch_prepare(device, call->kind, call->infos, call->count);
    if (batch)
        precompiled_settle(call, batch);
    Call rest = *call;
    if (!batch || !gather_rest(batch, &rest) ||
        (call->operation && !hold_deferred(device, call->operation, batch)))
        return create_as_given(call, batch);

    VkResult result = create_rest(&rest, batch);
    if (result == VK_OPERATION_DEFERRED_KHR)
        return result;
    if (call->operation)
        take_deferred(device, call->operation);
    take_handles(batch, rest.count);
    if (may_be_refusal(batch, result))
        result = create_after_refusal(call, batch);
    hand_over(call, batch);
    finish(batch);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_compute(VkDevice device, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_COMPUTE, VK_NULL_HANDLE, cache, count, infos,
                          allocator, (void *)pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL create_graphics(VkDevice device, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkGraphicsPipelineCreateInfo *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_GRAPHICS, VK_NULL_HANDLE, cache, count, infos,
                          allocator, (void *)pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_ray_tracing(VkDevice device, VkDeferredOperationKHR operation, VkPipelineCache cache,
                   uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                   const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_RAY_TRACING, operation, cache, count, infos,
                          allocator, (void *)pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_ray_tracing_nv(VkDevice device, VkPipelineCache cache, uint32_t count,
                      const VkRayTracingPipelineCreateInfoNV *infos,
                      const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_RAY_TRACING_NV, VK_NULL_HANDLE, cache, count,
                          infos, allocator, (void *)pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice device, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders) {
    return create(&(Call){device_of(device), PIPELINE_SHADER_OBJECT, VK_NULL_HANDLE, VK_NULL_HANDLE,
                          count, infos, allocator, (void *)shaders});
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_execution_graphs(VkDevice handle, VkPipelineCache cache, uint32_t count,
                        const VkExecutionGraphPipelineCreateInfoAMDX *infos,
                        const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    Device *device = device_of(handle);
    summary_count_pipelines(device, FORWARDED_EXECUTION_GRAPH, count);
    return after_rewrite(device)->CreateExecutionGraphPipelinesAMDX(handle, cache, count, infos,
                                                                    allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_data_graphs(VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache,
                   uint32_t count, const VkDataGraphPipelineCreateInfoARM *infos,
                   const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    Device *device = device_of(handle);
    summary_count_pipelines(device, FORWARDED_DATA_GRAPH, count);
    return after_rewrite(device)->CreateDataGraphPipelinesARM(handle, operation, cache, count,
                                                              infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL join_operation(VkDevice handle,
                                                     VkDeferredOperationKHR operation) {
    Device *device = device_of(handle);
    VkResult result = after_rewrite(device)->DeferredOperationJoinKHR(handle, operation);
    if (result == VK_SUCCESS)
        finish_deferred(device, operation);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL operation_result(VkDevice handle,
                                                       VkDeferredOperationKHR operation) {
    Device *device = device_of(handle);
    VkResult result = after_rewrite(device)->GetDeferredOperationResultKHR(handle, operation);
    if (result != VK_NOT_READY)
        finish_deferred(device, operation);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_operation(VkDevice handle,
                                                    VkDeferredOperationKHR operation,
                                                    const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    batch_free(take_deferred(device, operation));
    after_rewrite(device)->DestroyDeferredOperationKHR(handle, operation, allocator);
}

void deferred_batches_free(Device *device) {
    for (size_t i = 0; i < rewriter_of(device)->deferred.capacity; i++)
        batch_free(rewriter_of(device)->deferred.slots[i].value);
    handle_map_free(&rewriter_of(device)->deferred);
}

const Hook pipeline_hooks[] = {
    HOOK(CreateComputePipelines, create_compute),
    HOOK(CreateGraphicsPipelines, create_graphics),
    HOOK(CreateRayTracingPipelinesKHR, create_ray_tracing),
    HOOK(CreateRayTracingPipelinesNV, create_ray_tracing_nv),
    HOOK(CreateShadersEXT, create_shaders),
    HOOK(CreateExecutionGraphPipelinesAMDX, create_execution_graphs),
    HOOK(CreateDataGraphPipelinesARM, create_data_graphs),
    HOOK(DeferredOperationJoinKHR, join_operation),
    HOOK(GetDeferredOperationResultKHR, operation_result),
    HOOK(DestroyDeferredOperationKHR, destroy_operation),
    {0},
};
