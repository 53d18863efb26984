/* A call that creates pipelines or shader objects, as any of the commands makes it. */
#ifndef HONE_LAYER_REWRITE_CALL_H
#define HONE_LAYER_REWRITE_CALL_H

#include "layer/rewrite/create_info.h"
#include "layer/rewrite/rewriter.h"

typedef struct Call {
    Device *device;
    PipelineKind kind;
    VkDeferredOperationKHR operation;
    VkPipelineCache cache;
    uint32_t count;
    const void *infos;
    const VkAllocationCallbacks *allocator;
    uint64_t *handles;
} Call;

VkResult call_down(const Call *call);

/* The same call, at once, for this create info alone. Returns the handle, or 0. */
uint64_t call_down_for_one(const Call *call, const CreateInfo *info);

/* Something that the call made; or 0. */
void call_destroy(const Call *call, uint64_t handle);

#endif
