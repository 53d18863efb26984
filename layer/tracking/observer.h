/* What a feature sees of pipelines and command buffers, and what it may ask of them. */
#ifndef HONE_LAYER_TRACKING_OBSERVER_H
#define HONE_LAYER_TRACKING_OBSERVER_H

#include "layer/base/device.h"
#include "layer/tracking/push_words.h"

/* A shader object too. */
typedef struct TrackedPipeline {
    Device *device;
    uint64_t id; /* never 0, and never used again in the process */
    uint64_t handle;
    bool is_shader_object;
    void *states[FEATURE_COUNT]; /* each is its feature's to set and to free */
} TrackedPipeline;

typedef enum WorkUnit {
    UNIT_DISPATCH,
    UNIT_TRACE,
    UNIT_RENDER_PASS
} WorkUnit;

/* What ran between two timestamps. */
typedef struct Work {
    WorkUnit unit;
    uint32_t variant;          /* the number of the variant that stood in, or 0 */
    uint64_t shape;            /* dispatches of equal shape do a like amount of work */
    const uint64_t *pipelines; /* ids, sorted */
    size_t pipeline_count;
} Work;

/* A feature's own request to time a dispatch. */
typedef struct Probe Probe;
struct Probe {
    void (*report)(Probe *probe, const Work *work, uint64_t gpu_ns); /* one at a time */
    void (*release)(Probe *probe); /* once for each Choice that held it */
};

/* A dispatch that is about to be recorded, at a point where other code may stand in. */
typedef struct Dispatch {
    const TrackedPipeline *pipeline;
    const PushWords *pushed;
    bool can_time;
    unsigned earlier_probes; /* in its command buffer */
} Dispatch;

/* All zeros leaves the dispatch alone. */
typedef struct Choice {
    uint64_t stand_in; /* a pipeline or a shader object, as the original is */
    uint32_t variant;  /* its number */
    Probe *probe;
} Choice;

typedef struct VariantNews {
    uint64_t pipeline; /* the original's id */
    uint32_t variant;
    const char *state;
    const PushWords *values;
    uint64_t hone_ns, driver_ns;
    uint64_t original_ns, variant_ns; /* 0 until they are measured */
} VariantNews;

/* Any member may be NULL. */
struct Observer {
    void (*pipeline_created)(TrackedPipeline *pipeline, const PipelineRecord *record);
    void (*pipeline_destroyed)(const TrackedPipeline *pipeline);

    /* Observers are asked in turn, until one chooses something. */
    Choice (*choose)(const Dispatch *dispatch);
    void (*variant_changed)(Device *device, const VariantNews *news);

    /* Having it makes all work timed. The work ran `count` times, of which one was measured. */
    void (*work_timed)(Device *device, const Work *work, uint64_t gpu_ns, uint32_t count);
    /* Outside any lock, after a round of those. */
    void (*results_read)(Device *device);
};

#define TELL_OBSERVERS(device, event, ...)                                                         \
    for (const Feature *const *told = (device)->started; *told; told++)                            \
        if ((*told)->observer && (*told)->observer->event)                                         \
    (*told)->observer->event(__VA_ARGS__)

#endif
