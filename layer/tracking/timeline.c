#include "layer/tracking/timeline.h"

#include "layer/base/array.h"
#include "layer/base/quirks.h"

#include <string.h>

void timer_init(Timer *timer, Device *device) {
    *timer = (Timer){device, quirk_of(&device->properties, QUIRK_LATE_TIMESTAMPS) != NULL,
                     .queries.lock = OS_MUTEX_INIT, .lock = OS_MUTEX_INIT};
}

static const QueryBlock *block_of(const Timeline *timeline, size_t span) {
    return timeline->blocks[span / SPANS_PER_BLOCK];
}

static uint32_t first_query_of(const Timeline *timeline, size_t span) {
    return block_of(timeline, span)->first_query + 2 * (span % SPANS_PER_BLOCK);
}

static size_t first_pipeline_of(const Timeline *timeline, size_t span) {
    return span > 0 ? timeline->spans[span - 1].pipelines_end : 0;
}

/* Both ends wait for earlier work, so spans that overlap on the GPU count no time twice. */
static void write_timestamp(const Timeline *timeline, uint32_t end) {
    size_t span = timeline->span_count;
    const Timer *timer = timeline->timer;
    const DeviceCommands *next = &timer->device->next;
    next->CmdWriteTimestamp(timeline->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                            block_of(timeline, span)->pool, first_query_of(timeline, span) + end);
    if (timer->has_late_timestamps && timer->has_graphics)
        next->CmdPipelineBarrier(timeline->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
}

static bool reserve_span(Timeline *timeline) {
    if (!ARRAY_RESERVE(timeline->spans, timeline->span_capacity, timeline->span_count + 1))
        return false;
    if (timeline->span_count < timeline->block_count * SPANS_PER_BLOCK)
        return true;
    if (!ARRAY_RESERVE(timeline->blocks, timeline->block_capacity, timeline->block_count + 1))
        return false;
    QueryBlock *block = queries_take(timeline->timer->device, &timeline->timer->queries);
    if (block)
        timeline->blocks[timeline->block_count++] = block;
    return block;
}

bool timeline_open(Timeline *timeline) {
    size_t span = timeline->span_count;
    timeline->pipeline_count = first_pipeline_of(timeline, span);
    timeline->unfinished = (Work){0};
    timeline->is_open = timeline->can_open && reserve_span(timeline);
    if (!timeline->is_open) {
        timeline->can_open = false; /* asking again for each span would only slow the program */
        return false;
    }
    timeline->timer->device->next.CmdResetQueryPool(
        timeline->commands, block_of(timeline, span)->pool, first_query_of(timeline, span), 2);
    write_timestamp(timeline, 0);
    return true;
}

static void add_id(Timeline *timeline, uint64_t id) {
    size_t low = first_pipeline_of(timeline, timeline->span_count), high = timeline->pipeline_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (timeline->pipelines[middle] == id)
            return;
        if (timeline->pipelines[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    if (!ARRAY_RESERVE(timeline->pipelines, timeline->pipeline_capacity,
                       timeline->pipeline_count + 1))
        return;
    uint64_t *place = &timeline->pipelines[low];
    memmove(place + 1, place, (timeline->pipeline_count - low) * sizeof *place);
    timeline->pipeline_count++;
    *place = id;
}

static void lower_standing(Work *work, Standing standing) {
    if (standing > work->standing)
        work->standing = standing;
}

static void join_turn(Work *work, Turn turn) {
    if (!work->turn.number)
        work->turn = turn;
    else if (turn.number && turn.side != work->turn.side)
        lower_standing(work, STANDING_MIXED);
}

static bool is_first_turn(TrackedPipeline *pipeline, Turn turn) {
    _Atomic uint64_t *first = &pipeline->first_turns[turn.side];
    if (*first == 0)
        *first = turn.number;
    return *first == turn.number;
}

void timeline_add_pipeline(Timeline *timeline, TrackedPipeline *pipeline) {
    if (!pipeline)
        return;
    add_id(timeline, pipeline->id);
    if (!timeline->turn.number)
        return;
    Work *work = &timeline->unfinished;
    join_turn(work, timeline->turn);
    work->is_first_turn |= is_first_turn(pipeline, timeline->turn);
    if (pipeline->lacks_twin)
        lower_standing(work, STANDING_LACKS_TWIN);
    if (timeline->has_left_turn)
        lower_standing(work, STANDING_MIXED);
}

void timeline_merge_pipelines(Timeline *timeline, Timeline *secondary) {
    size_t first = first_pipeline_of(secondary, secondary->span_count);
    if (first == secondary->pipeline_count)
        return;
    for (size_t i = first; i < secondary->pipeline_count; i++)
        add_id(timeline, secondary->pipelines[i]);
    Work *work = &timeline->unfinished;
    if (secondary->executions++ > 0) {
        lower_standing(work, STANDING_REPLAYED);
        return;
    }
    join_turn(work, secondary->unfinished.turn);
    lower_standing(work, secondary->unfinished.standing);
    work->is_first_turn |= secondary->unfinished.is_first_turn;
}

void timeline_leave_turn(Timeline *timeline) {
    timeline->turn.binds_twins = false;
    timeline->has_left_turn = true;
    lower_standing(&timeline->unfinished, STANDING_MIXED);
}

void timeline_close(Timeline *timeline, WorkUnit unit, uint64_t shape) {
    if (!timeline->is_open)
        return;
    write_timestamp(timeline, 1);
    timeline->unfinished.unit = unit;
    timeline->unfinished.shape = shape;
    timeline->spans[timeline->span_count++] =
        (Span){timeline->unfinished, timeline->pipeline_count};
    timeline->is_open = false;
}

/* Orders the layer's writes before the host's reads, and before its own next writes. */
static void order_writes(const Timeline *timeline) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask =
                                   VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    timeline->timer->device->next.CmdPipelineBarrier(
        timeline->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
        VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
        NULL);
}

void timeline_publish(Timeline *timeline) {
    const DeviceCommands *next = &timeline->timer->device->next;
    if (timeline->published_count == timeline->span_count)
        return;
    while (timeline->published_count < timeline->span_count) {
        size_t first = timeline->published_count, place = first % SPANS_PER_BLOCK;
        size_t left = timeline->span_count - first, room = SPANS_PER_BLOCK - place;
        size_t count = left < room ? left : room;
        const QueryBlock *block = block_of(timeline, first);
        next->CmdCopyQueryPoolResults(
            timeline->commands, block->pool, first_query_of(timeline, first), 2 * count,
            block->buffer, block->offset + place * sizeof *block->results->ticks, sizeof(uint64_t),
            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        timeline->published_count += count;
    }
    order_writes(timeline);
    const QueryBlock *block = timeline->blocks[0];
    next->CmdFillBuffer(timeline->commands, block->buffer,
                        block->offset + offsetof(QueryResults, arrived), sizeof(uint32_t),
                        timeline->span_count);
    order_writes(timeline);
}

/* Multiplies by the float's parts, since the host may trap on an inexact result. */
static uint64_t nanoseconds_of(uint64_t ticks, float period) {
    uint32_t bits;
    memcpy(&bits, &period, sizeof bits);
    uint64_t significand = (bits & 0x7fffff) | 0x800000;
    uint32_t shift = 150 - (bits >> 23);
    return shift < 64 ? ticks * significand >> shift : 0;
}

static void read_span(const Timeline *timeline, size_t index) {
    const uint64_t *ticks = block_of(timeline, index)->results->ticks[index % SPANS_PER_BLOCK];
    uint64_t valid = UINT64_MAX >> (64 - timeline->valid_bits);
    uint64_t elapsed = (ticks[1] - ticks[0]) & valid;
    /* The clock went back: it was reset, or a later execution is overwriting the pair. */
    if (elapsed > valid / 2 || elapsed >> 40)
        return;
    Device *device = timeline->timer->device;
    uint64_t gpu_ns = nanoseconds_of(elapsed, device->properties.limits.timestampPeriod);

    const Span *span = &timeline->spans[index];
    size_t first = first_pipeline_of(timeline, index);
    Work work = span->work;
    work.pipeline_count = span->pipelines_end - first;
    if (work.pipeline_count == 0)
        return;
    work.pipelines = &timeline->pipelines[first];
    work.frame = timeline->frame;
    if (timeline->executions > 1) {
        work.standing = STANDING_REPLAYED;
        work.is_first_turn = false;
    }
    TELL_OBSERVERS(device, work_timed, device, &work, gpu_ns, timeline->unread_executions);
}

/* `finished`, if not NULL, leaves the list even if the device was lost before its results came. */
static void collect_locked(Timer *timer, const Timeline *finished) {
    for (Timeline **link = &timer->unread; *link;) {
        Timeline *timeline = *link;
        bool has_arrived = timeline->blocks[0]->results->arrived == timeline->published_count;
        for (size_t i = 0; has_arrived && i < timeline->published_count; i++)
            read_span(timeline, i);
        if (has_arrived || timeline == finished) {
            timeline->unread_executions = 0;
            *link = timeline->next_unread;
        } else {
            link = &timeline->next_unread;
        }
    }
}

static void append_unread_locked(Timer *timer, Timeline *timeline) {
    Timeline **link = &timer->unread;
    while (*link)
        link = &(*link)->next_unread;
    *link = timeline;
    timeline->next_unread = NULL;
}

void timeline_submit(Timeline *timeline) {
    Timer *timer = timeline->timer;
    os_lock(&timer->lock);
    if (timeline->unread_executions > 0)
        collect_locked(timer, timeline->is_simultaneous ? NULL : timeline);
    if (timeline->unread_executions == 0) {
        timeline->blocks[0]->results->arrived = 0;
        append_unread_locked(timer, timeline);
    }
    timeline->unread_executions++;
    timeline->executions++;
    timeline->frame = timer->frame;
    os_unlock(&timer->lock);
}

void timeline_reset(Timeline *timeline) {
    if (timeline->block_count > 0) {
        Timer *timer = timeline->timer;
        os_lock(&timer->lock);
        if (timeline->unread_executions > 0)
            collect_locked(timer, timeline);
        os_unlock(&timer->lock);
        queries_give_back(&timer->queries, timeline->blocks, timeline->block_count);
    }
    timeline->span_count = timeline->published_count = 0;
    timeline->block_count = timeline->pipeline_count = 0;
    timeline->is_open = timeline->has_left_turn = false;
    timeline->turn = (Turn){0};
    timeline->unfinished = (Work){0};
    timeline->executions = 0;
}

void timeline_free(Timeline *timeline) {
    timeline_reset(timeline);
    free(timeline->spans);
    free(timeline->blocks);
    free(timeline->pipelines);
}

void timer_collect(Timer *timer) {
    if (!os_lock_briefly(&timer->lock))
        return;
    collect_locked(timer, NULL);
    os_unlock(&timer->lock);
    TELL_OBSERVERS(timer->device, results_read, timer->device);
}
