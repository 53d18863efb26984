/* The spans of one command buffer that the layer has put between timestamps.
 *
 * A span is opened, told its pipelines, and closed, all outside render passes, so that multiview
 * never multiplies a query. Publishing records a copy of the closed spans' ticks, and then of
 * their number. Once the command buffer is submitted, that number's arrival means they are in. */
#ifndef HONE_LAYER_PROFILE_TIMELINE_H
#define HONE_LAYER_PROFILE_TIMELINE_H

#include "layer/adaptive/trial.h"
#include "layer/profile/profile.h"
#include "layer/profile/queries.h"

typedef struct Span {
    WorkUnit unit;
    uint32_t variant;
    TrialRun trial;
    size_t pipelines_end; /* in the timeline's list; they begin where the last span's end */
} Span;

typedef struct Timeline {
    Device *device;
    VkCommandBuffer commands;
    uint32_t valid_bits; /* of a timestamp */
    bool can_open;
    bool is_simultaneous;
    bool is_open;

    Span *spans; /* the closed ones */
    size_t span_count, span_capacity, published_count;
    QueryBlock **blocks;
    size_t block_count, block_capacity;
    uint64_t *pipelines; /* ids, sorted within each span */
    size_t pipeline_count, pipeline_capacity;

    /* Guarded by the timer's lock. */
    uint32_t unread_executions;
    struct Timeline *next_unread;
} Timeline;

/* A device's timelines together. */
typedef struct Timer {
    float period;
    /* Once it has drawn, lavapipe leaves a timestamp to its rasterizer, which gets to it at the
     * next barrier: after the dispatch that it should precede. So the layer adds one. */
    bool is_software;
    atomic_bool has_graphics;

    Queries queries;
    OsMutex lock;
    Timeline *unread;
} Timer;

/* Abandons a span that is still open. False if the new one cannot be timed. */
bool timeline_open(Timeline *timeline);

/* The pipelines that are told while no span is open can be merged into another timeline. */
void timeline_add_pipeline(Timeline *timeline, uint64_t id);
void timeline_merge_pipelines(Timeline *timeline, const Timeline *secondary);

/* Takes over `span.trial`, which is empty unless a span is open. */
void timeline_close(Timeline *timeline, Span span);

/* Call it outside a render pass, and before the end or the suspension of one. */
void timeline_publish(Timeline *timeline);

/* Before the driver gets the command buffer. */
void timeline_submit(Timeline *timeline);

/* Reads what is unread, and empties the timeline. Its command buffer is not pending. */
void timeline_reset(Timeline *timeline);
void timeline_free(Timeline *timeline);

/* Hands every result that has arrived to the profile and to the trials. */
void timelines_collect(Device *device);

#endif
