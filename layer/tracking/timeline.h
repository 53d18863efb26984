/* The spans of one command buffer that the layer has put between timestamps.
 *
 * A span is opened, told its pipelines, and closed, all outside render passes, so that multiview
 * never multiplies a query. Publishing records a copy of the closed spans' ticks, and then of
 * their number. Once the command buffer is submitted, that number's arrival means they are in. */
#ifndef HONE_LAYER_TRACKING_TIMELINE_H
#define HONE_LAYER_TRACKING_TIMELINE_H

#include "layer/tracking/observer.h"
#include "layer/tracking/queries.h"

typedef struct Span {
    Work work;            /* without its pipelines */
    size_t pipelines_end; /* in the timeline's list; they begin where the last span's end */
} Span;

typedef struct Timeline {
    struct Timer *timer;
    VkCommandBuffer commands;
    uint32_t valid_bits; /* of a timestamp */
    bool can_open;
    bool is_simultaneous;
    bool is_open;

    Turn turn;
    bool has_left_turn;
    Work unfinished;        /* of the open span, or of a secondary's part in a render pass */
    atomic_uint executions; /* since it was recorded */

    Span *spans; /* the closed ones */
    size_t span_count, span_capacity, published_count;
    QueryBlock **blocks;
    size_t block_count, block_capacity;
    uint64_t *pipelines; /* ids, sorted within each span */
    size_t pipeline_count, pipeline_capacity;

    /* Protected by the timer's lock. */
    uint32_t unread_executions;
    uint64_t frame; /* of the latest */
    struct Timeline *next_unread;
} Timeline;

/* A device's timelines together. */
typedef struct Timer {
    Device *device;
    bool has_late_timestamps; /* once it has graphics */
    atomic_bool has_graphics;
    _Atomic uint64_t frame; /* presents so far */

    Queries queries;
    OsMutex lock;
    Timeline *unread; /* the oldest first */
} Timer;

void timer_init(Timer *timer, Device *device);

/* Abandons a span that is still open. False if the new one cannot be timed. */
bool timeline_open(Timeline *timeline);

/* The pipelines that are told while no span is open can be merged into another timeline. NULL is
 * fine. */
void timeline_add_pipeline(Timeline *timeline, TrackedPipeline *pipeline);
void timeline_merge_pipelines(Timeline *timeline, Timeline *secondary);

/* From the open span on, it holds the application's own pipelines whatever the side. */
void timeline_leave_turn(Timeline *timeline);

void timeline_close(Timeline *timeline, WorkUnit unit, uint64_t shape);

/* Call it outside a render pass, and before the end or the suspension of one. */
void timeline_publish(Timeline *timeline);

/* Before the driver gets the command buffer, if that has published a span. */
void timeline_submit(Timeline *timeline);

/* Reads what is unread, and empties the timeline. Its command buffer is not pending. */
void timeline_reset(Timeline *timeline);
void timeline_free(Timeline *timeline);

/* Hands every result that has arrived to the observers. */
void timer_collect(Timer *timer);

#endif
