#include "layer/rewrite/call.h"

VkResult call_down(const Call *call) {
    const DeviceCommands *next = after_rewrite(call->device);
    VkDevice device = call->device->handle;
    void *handles = call->handles;
    switch (call->kind) {
    case PIPELINE_COMPUTE:
        return next->CreateComputePipelines(device, call->cache, call->count, call->infos,
                                            call->allocator, handles);
    case PIPELINE_GRAPHICS:
        return next->CreateGraphicsPipelines(device, call->cache, call->count, call->infos,
                                             call->allocator, handles);
    case PIPELINE_RAY_TRACING:
        return next->CreateRayTracingPipelinesKHR(device, call->operation, call->cache, call->count,
                                                  call->infos, call->allocator, handles);
    case PIPELINE_RAY_TRACING_NV:
        return next->CreateRayTracingPipelinesNV(device, call->cache, call->count, call->infos,
                                                 call->allocator, handles);
    default:
        return next->CreateShadersEXT(device, call->count, call->infos, call->allocator, handles);
    }
}

uint64_t call_down_for_one(const Call *call, const CreateInfo *info) {
    uint64_t handle = 0;
    Call single = *call;
    single.operation = VK_NULL_HANDLE;
    single.count = 1;
    single.infos = &info->as;
    single.handles = &handle;
    call_down(&single);
    return handle;
}

void call_destroy(const Call *call, uint64_t handle) {
    const Device *device = call->device;
    if (handle && call->kind == PIPELINE_SHADER_OBJECT)
        device->next.DestroyShaderEXT(device->handle, HANDLE_FROM_BITS(VkShaderEXT, handle),
                                      call->allocator);
    else if (handle)
        device->next.DestroyPipeline(device->handle, HANDLE_FROM_BITS(VkPipeline, handle),
                                     call->allocator);
}
