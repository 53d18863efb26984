/* A new variant takes turns with the original, and is kept only if it is clearly faster. */
#ifndef HONE_LAYER_ADAPTIVE_TRIAL_H
#define HONE_LAYER_ADAPTIVE_TRIAL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum VariantState {
    VARIANT_TRIAL,
    VARIANT_KEPT,
    VARIANT_DROPPED,
    VARIANT_FAILED
} VariantState;

enum {
    TRIAL_SAMPLES = 12, /* of one shape on each side, for a verdict */
    TRIAL_SHAPES = 8,
    MAX_TRIAL_ROUNDS = 4, /* of those samples, while the verdict is unclear */
    MAX_TRIAL_RUNS = 1024 /* for dispatches that are seldom alike */
};

typedef struct ShapeTimes {
    uint64_t shape;
    unsigned counts[2]; /* the original's, then the variant's */
    uint64_t ns[2][TRIAL_SAMPLES];
} ShapeTimes;

/* All but `runs` is guarded by the timer's lock. */
typedef struct Trial {
    atomic_uint runs;
    unsigned reports, rounds;
    ShapeTimes shapes[TRIAL_SHAPES];
    uint64_t original_ns, variant_ns; /* the medians behind the verdict */
} Trial;

/* Adds the time of a run, each time that it is executed. Returns the variant's state after it. */
VariantState trial_report(Trial *trial, uint64_t shape, bool is_variant, uint64_t gpu_ns);

#endif
