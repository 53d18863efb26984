/* A command buffer's compute pipeline and push constants, and the variant that stands in.
 *
 * A variant is bound only while the pushed words are known to match it: whatever changes them
 * binds the original first. So even a command that the layer does not hook runs the right code. */
#ifndef HONE_LAYER_ADAPTIVE_BINDING_H
#define HONE_LAYER_ADAPTIVE_BINDING_H

#include "layer/adaptive/steady.h"
#include "layer/adaptive/trial.h"
#include "layer/device.h"

typedef struct CommandBuffer CommandBuffer;

typedef struct Binding {
    AdaptivePipeline *pipeline;     /* the application's; NULL if it can have no variants */
    const AdaptiveVariant *variant; /* what the driver has in its place, or NULL */
    unsigned trial_runs;
    PushWords pushed;
} Binding;

static inline void binding_reset(Binding *binding) {
    binding->pipeline = NULL;
    binding->variant = NULL;
    binding->trial_runs = 0;
    binding->pushed.known = 0;
}

/* The application binds a compute pipeline. True if a variant of it is bound already, and is to
 * stay. */
static inline bool binding_bind(Binding *binding, AdaptivePipeline *pipeline) {
    if (binding->pipeline != pipeline)
        binding->variant = NULL;
    binding->pipeline = pipeline;
    return binding->variant;
}

/* Before a command that leaves the pipeline and the push constants undefined. */
void binding_forget_all(CommandBuffer *buffer);

/* Binds the code for the next dispatch, and returns its variant's number, or 0 for the original.
 * If the dispatch is to be timed for a trial, fills in `run`. */
uint32_t binding_choose(CommandBuffer *buffer, uint64_t shape, TrialRun *run);

extern const Feature binding_feature;

#endif
