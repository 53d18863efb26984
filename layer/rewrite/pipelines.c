#include "layer/rewrite/pipelines.h"

#include "layer/rewrite/modules.h"

#include <string.h>

/* The arguments of any of the commands. */
typedef struct Call {
    Device *device;
    PipelineKind kind;
    VkDeferredOperationKHR operation;
    VkPipelineCache cache;
    uint32_t count;
    const void *infos;
    const VkAllocationCallbacks *allocator;
    void *handles;
} Call;

static VkResult call_down(const Call *call, const void *infos) {
    const DeviceCommands *next = after_rewrite(call->device);
    VkDevice device = call->device->handle;
    switch (call->kind) {
    case PIPELINE_COMPUTE:
        return next->CreateComputePipelines(device, call->cache, call->count, infos,
                                            call->allocator, call->handles);
    case PIPELINE_GRAPHICS:
        return next->CreateGraphicsPipelines(device, call->cache, call->count, infos,
                                             call->allocator, call->handles);
    case PIPELINE_RAY_TRACING:
        return next->CreateRayTracingPipelinesKHR(device, call->operation, call->cache, call->count,
                                                  infos, call->allocator, call->handles);
    case PIPELINE_RAY_TRACING_NV:
        return next->CreateRayTracingPipelinesNV(device, call->cache, call->count, infos,
                                                 call->allocator, call->handles);
    default:
        return next->CreateShadersEXT(device, call->count, infos, call->allocator, call->handles);
    }
}

static uint64_t handle_at(const void *handles, uint32_t index) {
    uint64_t handle;
    memcpy(&handle, (const char *)handles + index * sizeof handle, sizeof handle);
    return handle;
}

static void count_pipelines(Device *device, Forwarding forwarding, uint32_t count) {
    rewriter_of(device)->totals.pipelines += count;
    if (forwarding != NOT_FORWARDED)
        rewriter_of(device)->totals.forwarded[forwarding] += count;
}

/* Tells the other features of each pipeline that came to be, and frees the batch. */
static void finish(Batch *batch) {
    if (!batch)
        return;
    uint64_t driver_ns = os_now_ns() - batch->start_ns;
    for (uint32_t i = 0; i < batch->count; i++) {
        PipelineRecord *record = &batch->records[i];
        record->handle = handle_at(batch->handles, i);
        record->driver_ns += driver_ns / batch->count;
        if (batch->code == BATCH_ORIGINAL_CODE)
            record->forwarding = FORWARDED_DRIVER_REFUSED;
        if (record->handle) {
            count_pipelines(batch->device, record->forwarding, 1);
            TELL_FEATURES(batch->device, pipeline_created, record);
        }
    }
    batch_free(batch);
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

/* Returns the batch through `done` unless it is deferred, or the call went down without one. */
static VkResult attempt(const Call *call, BatchCode code, Batch **done) {
    *done = NULL;
    Batch *batch = batch_prepare(call->device, call->kind, call->infos, call->count, code);
    if (!batch || (call->operation && !hold_deferred(call->device, call->operation, batch))) {
        batch_free(batch);
        count_pipelines(call->device, FORWARDED_OUT_OF_MEMORY, call->count);
        return call_down(call, call->infos);
    }
    /* A layer that rejects the call may leave the handles unwritten. */
    batch->handles = memset(call->handles, 0, call->count * sizeof(uint64_t));
    batch->start_ns = os_now_ns();
    VkResult result = call_down(call, batch->infos);
    if (result != VK_OPERATION_DEFERRED_KHR)
        *done = call->operation ? take_deferred(call->device, call->operation) : batch;
    return result;
}

static void destroy_created(const Call *call) {
    const Device *device = call->device;
    for (uint32_t i = 0; i < call->count; i++) {
        uint64_t handle = handle_at(call->handles, i);
        if (handle && call->kind == PIPELINE_SHADER_OBJECT)
            device->next.DestroyShaderEXT(device->handle, HANDLE_FROM_BITS(VkShaderEXT, handle),
                                          call->allocator);
        else if (handle)
            device->next.DestroyPipeline(device->handle, HANDLE_FROM_BITS(VkPipeline, handle),
                                         call->allocator);
    }
}

static void warn_of_refusal(const Batch *batch) {
    Line names = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        const PipelineRecord *record = &batch->records[i];
        for (uint32_t k = 0; !record->handle && k < record->stage_count; k++)
            if (record->stages[k].shader)
                line_add(&names, " %s", record->stages[k].shader->name);
    }
    log_warning(&batch->device->instance->log,
                "the driver refused a pipeline with the rewrite of%s", names.text);
}

static VkResult create(const Call *call) {
    if (call->count == 0)
        return call_down(call, call->infos);
    Batch *batch;
    VkResult result = attempt(call, BATCH_BEST_CODE, &batch);
    if (batch && batch->has_rewritten_code && may_be_refusal(result)) {
        /* The whole call is repeated, since its pipelines may refer to each other by index. */
        Batch *refused = batch;
        for (uint32_t i = 0; i < call->count; i++)
            refused->records[i].handle = handle_at(call->handles, i);
        destroy_created(call);
        result = attempt(call, BATCH_ORIGINAL_CODE, &batch);
        if (result >= 0)
            warn_of_refusal(refused);
        batch_free(refused);
    }
    finish(batch);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_compute(VkDevice device, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_COMPUTE, VK_NULL_HANDLE, cache, count, infos,
                          allocator, pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL create_graphics(VkDevice device, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkGraphicsPipelineCreateInfo *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_GRAPHICS, VK_NULL_HANDLE, cache, count, infos,
                          allocator, pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_ray_tracing(VkDevice device, VkDeferredOperationKHR operation, VkPipelineCache cache,
                   uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                   const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_RAY_TRACING, operation, cache, count, infos,
                          allocator, pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_ray_tracing_nv(VkDevice device, VkPipelineCache cache, uint32_t count,
                      const VkRayTracingPipelineCreateInfoNV *infos,
                      const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    return create(&(Call){device_of(device), PIPELINE_RAY_TRACING_NV, VK_NULL_HANDLE, cache, count,
                          infos, allocator, pipelines});
}

static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice device, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders) {
    return create(&(Call){device_of(device), PIPELINE_SHADER_OBJECT, VK_NULL_HANDLE, VK_NULL_HANDLE,
                          count, infos, allocator, shaders});
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_execution_graphs(VkDevice handle, VkPipelineCache cache, uint32_t count,
                        const VkExecutionGraphPipelineCreateInfoAMDX *infos,
                        const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    Device *device = device_of(handle);
    count_pipelines(device, FORWARDED_EXECUTION_GRAPH, count);
    return after_rewrite(device)->CreateExecutionGraphPipelinesAMDX(handle, cache, count, infos,
                                                                    allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_data_graphs(VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache,
                   uint32_t count, const VkDataGraphPipelineCreateInfoARM *infos,
                   const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    Device *device = device_of(handle);
    count_pipelines(device, FORWARDED_DATA_GRAPH, count);
    return after_rewrite(device)->CreateDataGraphPipelinesARM(handle, operation, cache, count,
                                                              infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL join_operation(VkDevice handle,
                                                     VkDeferredOperationKHR operation) {
    Device *device = device_of(handle);
    VkResult result = after_rewrite(device)->DeferredOperationJoinKHR(handle, operation);
    if (result == VK_SUCCESS)
        finish(take_deferred(device, operation));
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL operation_result(VkDevice handle,
                                                       VkDeferredOperationKHR operation) {
    Device *device = device_of(handle);
    VkResult result = after_rewrite(device)->GetDeferredOperationResultKHR(handle, operation);
    if (result != VK_NOT_READY)
        finish(take_deferred(device, operation));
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
