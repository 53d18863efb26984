#include "layer/adaptive/trial.h"

#include "layer/adaptive/adaptive.h"

#include <stdlib.h>

enum {
    /* Of the pairs of samples. A variant that is no faster wins this many 1 time in 50. */
    WINS_NEEDED = TRIAL_SAMPLES * TRIAL_SAMPLES * 3 / 4,
    MIN_GAIN_PERCENT = 3
};

TrialRun trial_next_run(AdaptiveVariant *variant, uint64_t shape) {
    if (variant->trial.runs >= MAX_TRIAL_RUNS)
        return (TrialRun){0};
    variant->pipeline->references++;
    /* The Thue-Morse sequence is fair to both sides whatever period the program's work has. */
    return (TrialRun){variant, shape, __builtin_parity(variant->trial.runs++)};
}

void trial_release(TrialRun run) {
    if (run.variant)
        adaptive_release(run.variant->pipeline);
}

static unsigned sample_count(const ShapeTimes *times) {
    return times->counts[0] + times->counts[1];
}

/* A new shape takes the place of the rarest. */
static ShapeTimes *times_of(Trial *trial, uint64_t shape) {
    ShapeTimes *rarest = trial->shapes;
    for (ShapeTimes *times = trial->shapes; times < trial->shapes + TRIAL_SHAPES; times++) {
        if (times->shape == shape)
            return times;
        if (sample_count(times) < sample_count(rarest))
            rarest = times;
    }
    *rarest = (ShapeTimes){.shape = shape};
    return rarest;
}

static int compare_times(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint64_t median(uint64_t *ns) {
    qsort(ns, TRIAL_SAMPLES, sizeof *ns, compare_times);
    return ns[TRIAL_SAMPLES / 2];
}

/* Ranks, unlike means, shrug off a first dispatch that includes the driver's late compilation. */
static VariantState judge(Trial *trial, ShapeTimes *times) {
    unsigned wins = 0;
    for (unsigned i = 0; i < TRIAL_SAMPLES; i++)
        for (unsigned k = 0; k < TRIAL_SAMPLES; k++)
            wins += times->ns[1][i] < times->ns[0][k];
    trial->original_ns = median(times->ns[0]);
    trial->variant_ns = median(times->ns[1]);
    bool gains = trial->variant_ns * 100 <= trial->original_ns * (100 - MIN_GAIN_PERCENT);
    return gains && wins >= WINS_NEEDED ? VARIANT_KEPT : VARIANT_DROPPED;
}

void trial_report(TrialRun run, uint64_t gpu_ns) {
    if (!run.variant || run.variant->state != VARIANT_TRIAL)
        return;
    Trial *trial = &run.variant->trial;
    ShapeTimes *times = times_of(trial, run.shape);
    unsigned *count = &times->counts[run.uses_variant];
    if (*count < TRIAL_SAMPLES)
        times->ns[run.uses_variant][(*count)++] = gpu_ns;

    if (sample_count(times) == 2 * TRIAL_SAMPLES)
        run.variant->state = judge(trial, times);
    else if (++trial->reports >= MAX_TRIAL_RUNS && trial->runs >= MAX_TRIAL_RUNS)
        run.variant->state = VARIANT_DROPPED; /* too few of its dispatches are alike */
    else
        return;
    adaptive_announce(run.variant, run.variant->state);
}
