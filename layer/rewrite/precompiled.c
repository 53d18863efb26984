#include "layer/rewrite/precompiled.h"

/* `record->info` as a call of its own can take it. False if it cannot. */
static bool make_single(Batch *batch, const PipelineRecord *record, VkFlags64 added_flags,
                        CreateInfo *single) {
    *single = *record->info;
    VkFlags64 flags = record->flags | added_flags;
    int32_t base = info_base_index(single);
    if (base >= 0) {
        uint64_t handle = base < record - batch->records ? batch->records[base].handle : 0;
        info_set_base(single, HANDLE_FROM_BITS(VkPipeline, handle), -1);
        if (!handle)
            flags &= ~(VkFlags64)VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    }
    return flags == record->flags || info_set_flags(single, flags, &batch->scratch);
}

typedef enum Answer {
    ANSWER_FOUND,
    ANSWER_MISSING,
    ANSWER_NONE
} Answer;

static Answer ask(const Call *call, Batch *batch, PipelineRecord *record) {
    CreateInfo question;
    if (!make_single(batch, record, VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
                     &question))
        return ANSWER_NONE;
    uint64_t start_ns = os_now_ns();
    uint64_t handle = call_down_for_one(call, &question);
    /* A deferred operation fills in all its handles itself. */
    if (call->operation)
        call_destroy(call, handle);
    else
        record->handle = handle;
    record->driver_ns += os_now_ns() - start_ns;
    return handle ? ANSWER_FOUND : ANSWER_MISSING;
}

/* The driver can have a rewrite only if an earlier launch made it. A library is asked for as the
 * original first in any case, since what was precompiled from it includes its links. */
static bool is_rewrite_likelier(const Device *device, const PipelineRecord *record) {
    for (const StageRecord *it = record->stages; it < record->stages + record->stage_count; it++)
        if (it->rewrite && !it->rewrite->is_remembered)
            return false;
    return !rewriter_of(device)->found_original &&
           !(record->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
}

static void take_either(const Call *call, Batch *batch, PipelineRecord *record) {
    if (is_rewrite_likelier(call->device, record)) {
        batch_use_rewrites(batch, record);
        if (ask(call, batch, record) == ANSWER_FOUND)
            return;
        batch_use_original(record);
    }
    Answer answer = ask(call, batch, record);
    rewriter_of(call->device)->found_original = answer == ANSWER_FOUND;
    if (answer == ANSWER_MISSING)
        batch_use_rewrites(batch, record);
    else if (answer == ANSWER_FOUND)
        record->forwarding = FORWARDED_ALREADY_COMPILED;
    else
        record->forwarding = FORWARDED_CANNOT_ASK;
}

/* It records each pipeline that is created, so it then has the application's own as well. */
static void show_to_recorder(const Call *call, Batch *batch, PipelineRecord *record) {
    CreateInfo single;
    uint64_t start_ns = os_now_ns();
    if (call->kind != PIPELINE_SHADER_OBJECT && make_single(batch, record, 0, &single))
        call_destroy(call, call_down_for_one(call, &single));
    record->driver_ns += os_now_ns() - start_ns;
}

void precompiled_settle(const Call *call, Batch *batch) {
    for (PipelineRecord *record = batch->records; record < batch->records + batch->count;
         record++) {
        if (record->offer == OFFER_EITHER) {
            take_either(call, batch, record);
        } else if (record->offer == OFFER_REWRITE) {
            if (call->device->has_recorder_below)
                show_to_recorder(call, batch, record);
            batch_use_rewrites(batch, record);
        }
    }
}
