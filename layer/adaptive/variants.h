/* A pipeline's variants, from the samples that suggest one to its verdict. */
#ifndef HONE_LAYER_ADAPTIVE_VARIANTS_H
#define HONE_LAYER_ADAPTIVE_VARIANTS_H

#include "layer/adaptive/recipe.h"
#include "layer/adaptive/steady.h"
#include "layer/adaptive/trial.h"
#include "layer/tracking/observer.h"

enum {
    MAX_PIPELINE_VARIANTS = 8,
    MAX_DEVICE_VARIANTS = 256,
    MAX_ADAPTIVE_BYTES = 64 << 20, /* of code and samples, for a device */
    MAX_REST = 4096                /* dispatches between two windows that led to nothing */
};

typedef struct AdaptivePipeline AdaptivePipeline;

/* Lasts as long as its pipeline, since a command buffer may hold even a dropped one. */
typedef struct AdaptiveVariant {
    Probe probe; /* first, so that it leads back here */
    _Atomic VariantState state;
    uint64_t handle;
    atomic_bool has_matched; /* since the last variant was planned */
    PushWords values;

    AdaptivePipeline *pipeline;
    uint32_t number;
    char name[SHADER_NAME_SIZE];
    uint64_t hone_ns, driver_ns;
    Trial trial;
} AdaptiveVariant;

typedef enum WindowState {
    WINDOW_OPEN,
    WINDOW_BUSY, /* one thread is adding a sample, or the worker has the window */
    WINDOW_CLOSED
} WindowState;

struct AdaptivePipeline {
    Device *device;
    uint64_t id;
    atomic_uint references; /* the tracker's, and one for each probe */

    /* Only the worker adds one, and counts it once it is complete. */
    atomic_uint variant_count;
    AdaptiveVariant *variants[MAX_PIPELINE_VARIANTS];

    atomic_uint rest; /* dispatches to let pass before sampling again */
    _Atomic WindowState window_state;
    Window *window; /* made for the first sample */

    /* The worker's. */
    Job job;
    Recipe recipe;
    uint64_t candidate_words; /* 0 until it has looked */
    uint32_t last_rest;
};

/* Leaves out a pipeline that can have no variants. */
void adaptive_attach(TrackedPipeline *tracked, const PipelineRecord *record);

/* Waits for a variant that is being built, and destroys them all. */
void adaptive_detach(const TrackedPipeline *tracked);

/* Tells of a dispatch that no variant matches. */
void adaptive_observe(AdaptivePipeline *pipeline, const PushWords *pushed);

/* The original or the variant, with a probe; or nothing once the trial has had all its runs. */
Choice adaptive_next_run(AdaptiveVariant *variant);

#endif
