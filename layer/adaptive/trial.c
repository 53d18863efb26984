#include "layer/adaptive/trial.h"

#include <stdlib.h>

enum {
    /* Of the pairs of samples. A variant that is no faster wins this many 1 time in 50. */
    WINS_NEEDED = TRIAL_SAMPLES * TRIAL_SAMPLES * 3 / 4,
    MIN_GAIN_PERCENT = 3,
    SECOND_BEST = 1,
    MEDIAN = TRIAL_SAMPLES / 2
};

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

static bool gains_at(const ShapeTimes *sorted, unsigned rank) {
    return sorted->ns[1][rank] * 100 <= sorted->ns[0][rank] * (100 - MIN_GAIN_PERCENT);
}

/* Ranks, unlike means, shrug off a first dispatch that includes the driver's late compilation. */
static VariantState judge(Trial *trial, ShapeTimes *times) {
    unsigned wins = 0;
    for (unsigned i = 0; i < TRIAL_SAMPLES; i++)
        for (unsigned k = 0; k < TRIAL_SAMPLES; k++)
            wins += times->ns[1][i] < times->ns[0][k];
    for (unsigned side = 0; side < 2; side++)
        qsort(times->ns[side], TRIAL_SAMPLES, sizeof(uint64_t), compare_times);
    trial->original_ns = times->ns[0][MEDIAN];
    trial->variant_ns = times->ns[1][MEDIAN];
    if (gains_at(times, MEDIAN) && wins >= WINS_NEEDED)
        return VARIANT_KEPT;

    /* Other work on the machine only ever adds time, so a gain can show in the best times alone. */
    bool is_promising = gains_at(times, MEDIAN) || gains_at(times, SECOND_BEST);
    *times = (ShapeTimes){.shape = times->shape};
    return is_promising && ++trial->rounds < MAX_TRIAL_ROUNDS ? VARIANT_TRIAL : VARIANT_DROPPED;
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
