#include "layer/adaptive/trial.h"

#include "tuning/verdict.h"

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

static VariantState judge(Trial *trial, ShapeTimes *times) {
    Judgement judgement = judge_times(times->ns[0], times->ns[1], TRIAL_SAMPLES, ODDS_1_IN_50);
    trial->original_ns = judgement.original;
    trial->variant_ns = judgement.variant;
    if (judgement.is_faster)
        return VARIANT_KEPT;
    *times = (ShapeTimes){.shape = times->shape};
    return judgement.is_promising && ++trial->rounds < MAX_TRIAL_ROUNDS ? VARIANT_TRIAL
                                                                        : VARIANT_DROPPED;
}

VariantState trial_report(Trial *trial, uint64_t shape, bool is_variant, uint64_t gpu_ns) {
    ShapeTimes *times = times_of(trial, shape);
    unsigned *count = &times->counts[is_variant];
    if (*count < TRIAL_SAMPLES)
        times->ns[is_variant][(*count)++] = gpu_ns;

    VariantState state =
        sample_count(times) == 2 * TRIAL_SAMPLES ? judge(trial, times) : VARIANT_TRIAL;
    bool is_over = ++trial->reports >= MAX_TRIAL_RUNS && trial->runs >= MAX_TRIAL_RUNS;
    return state == VARIANT_TRIAL && is_over ? VARIANT_DROPPED : state;
}
