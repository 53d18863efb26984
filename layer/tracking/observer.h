/* What a feature sees of pipelines and command buffers, and what it may ask of them. */
#ifndef HONE_LAYER_TRACKING_OBSERVER_H
#define HONE_LAYER_TRACKING_OBSERVER_H

#include "layer/base/device.h"

typedef enum Side {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT
} Side;

/* A command buffer belongs to the turn in which its first pipeline was bound. */
typedef struct Turn {
    uint64_t number; /* from 1; 0 where sides take no turns */
    Side side;
    bool binds_twins;
} Turn;

/* A shader object too. */
typedef struct TrackedPipeline {
    Device *device;
    uint64_t id; /* never 0, and never used again in the process */
    uint64_t handle;
    uint64_t twin;   /* a handle; or 0 */
    bool lacks_twin; /* although its sides differ */
    bool is_shader_object;
    _Atomic uint64_t first_turns[SIDE_COUNT]; /* in which it was used; or 0 */
    void *states[FEATURE_COUNT];              /* each is its feature's to set and to free */
} TrackedPipeline;

typedef enum WorkUnit {
    UNIT_DISPATCH,
    UNIT_TRACE,
    UNIT_RENDER_PASS
} WorkUnit;

/* Whether work ran on the side that its turn calls for. Of several reasons, the last counts. */
typedef enum Standing {
    STANDING_IN_TURN,
    STANDING_LACKS_TWIN,
    STANDING_REPLAYED, /* its command buffer has run before, and keeps its side */
    STANDING_MIXED     /* parts of it ran on either side */
} Standing;

/* What ran between two timestamps. */
typedef struct Work {
    WorkUnit unit;
    uint64_t shape;            /* dispatches of equal shape do a like amount of work */
    const uint64_t *pipelines; /* ids, sorted */
    size_t pipeline_count;

    uint64_t frame; /* how many presents came before its submission */
    Turn turn;
    Standing standing;
    bool is_first_turn; /* of one of its pipelines on this side, where a driver may yet compile */
} Work;

/* Any member may be NULL. */
struct Observer {
    void (*pipeline_created)(TrackedPipeline *pipeline, const PipelineRecord *record);
    void (*pipeline_bound)(const TrackedPipeline *pipeline);
    void (*pipeline_destroyed)(const TrackedPipeline *pipeline);

    /* Having it makes all work timed. The work ran `count` times, of which one was measured. */
    void (*work_timed)(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count);
    /* Outside any lock, after a round of those. */
    void (*results_read)(Device *device);

    /* Submissions with the same `signature` use the same pipelines in the same order. */
    void (*work_submitted)(Device *device, uint64_t signature);
    /* After a present, and after the results that had arrived by then. */
    void (*frame_ended)(Device *device);

    /* One observer at most has it. */
    Turn (*current_turn)(const Device *device);
    /* Overrules the side that was drawn for a turn. It is asked for each command buffer, after it
     * has been told of the first pipeline there, and must not call into the twins. */
    Side (*choose_side)(const Device *device, uint64_t turn, Side drawn);
};

#define TELL_OBSERVERS(device, event, ...)                                                         \
    for (const Feature *const *told = (device)->started; *told; told++)                            \
        if ((*told)->observer && (*told)->observer->event)                                         \
    (*told)->observer->event(__VA_ARGS__)

#endif
