/* Adaptive specialization: variants of compute pipelines with steady push constants baked in.
 * A compute shader object counts as a pipeline.
 *
 *   binding.c  follows what is recorded, samples the pushed words, and binds a variant that fits
 *   worker.c   takes a full window of samples off the application's threads, where
 *   steady.c   chooses the words to bake, and
 *   recipe.c   builds the variant;
 *   trial.c    then times it against the original, and keeps or drops it. */
#ifndef HONE_LAYER_ADAPTIVE_ADAPTIVE_H
#define HONE_LAYER_ADAPTIVE_ADAPTIVE_H

#include "layer/adaptive/recipe.h"
#include "layer/adaptive/steady.h"
#include "layer/adaptive/trial.h"
#include "layer/adaptive/worker.h"
#include "layer/profile/lookup.h"

enum {
    MAX_PIPELINE_VARIANTS = 8,
    MAX_DEVICE_VARIANTS = 256,
    MAX_ADAPTIVE_BYTES = 64 << 20, /* of code and samples, for a device */
    MAX_REST = 4096                /* dispatches between two windows that led to nothing */
};

typedef enum VariantState {
    VARIANT_TRIAL,
    VARIANT_KEPT,
    VARIANT_DROPPED,
    VARIANT_FAILED
} VariantState;

/* Lasts as long as its pipeline, since a command buffer may hold even a dropped one. */
struct AdaptiveVariant {
    _Atomic VariantState state;
    uint64_t handle;
    atomic_bool has_matched; /* since the last variant was planned */
    PushWords values;

    AdaptivePipeline *pipeline;
    uint32_t number;
    char name[SHADER_NAME_SIZE];
    uint64_t hone_ns, driver_ns;
    Trial trial;
};

typedef enum WindowState {
    WINDOW_OPEN,
    WINDOW_BUSY, /* one thread is adding a sample, or the worker has the window */
    WINDOW_CLOSED
} WindowState;

struct AdaptivePipeline {
    Device *device;
    uint64_t original;
    uint64_t id;
    atomic_uint references; /* the tracker's, and one for each TrialRun */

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

struct Adaptive {
    Lookup set_layouts, pipeline_layouts; /* to a Twin pointer */
    Worker worker;
    atomic_bool is_blind; /* the application has a way to push that the layer cannot follow */
    atomic_uint variant_count;
    atomic_size_t bytes;
};

/* NULL for a pipeline that can have no variants. */
AdaptivePipeline *adaptive_attach(Device *device, const PipelineRecord *record, uint64_t id);

/* Waits for a variant that is being built, and destroys them all. NULL is fine. */
void adaptive_detach(AdaptivePipeline *pipeline);

void adaptive_release(AdaptivePipeline *pipeline);

/* Tells of a dispatch that no variant matches. */
void adaptive_observe(AdaptivePipeline *pipeline, const PushWords *pushed);

/* Logs a variant's new state and writes it to the profile. */
void adaptive_announce(const AdaptiveVariant *variant, VariantState state);

extern const Feature adaptive_feature;

#endif
