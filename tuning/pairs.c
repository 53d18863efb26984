#include "tuning/pairs.h"

enum {
    MAX_WEIGHT = 256,
    /* A few pairs can agree by luck, so they have to show more. */
    FEW_PAIRS = 3,
    LEAST_THOUSANDTHS_OF_FEW = 50
};

/* So that 32 of them, times 1,000, fit in 63 bits. It is three days. */
#define LONGEST_NS (UINT64_C(1) << 48)

static uint64_t add_times(uint64_t a, uint64_t b) {
    return b < LONGEST_NS - a ? a + b : LONGEST_NS;
}

void pairs_add(Pairs *pairs, TimePair pair) {
    if (!pair.untuned_ns || !pair.tuned_ns)
        return;
    TimePair *sum = &pairs->items[pairs->added++ % MAX_PAIRS];
    sum->untuned_ns = add_times(sum->untuned_ns, pair.untuned_ns);
    sum->tuned_ns = add_times(sum->tuned_ns, pair.tuned_ns);
}

void pairs_add_all(Pairs *pairs, const Pairs *more) {
    for (uint32_t i = 0; i < pair_count(more); i++)
        pairs_add(pairs, more->items[i]);
}

static int64_t thousandths_of(TimePair pair) {
    int64_t untuned = (int64_t)pair.untuned_ns, tuned = (int64_t)pair.tuned_ns;
    return 1000 * (untuned - tuned) / (untuned + tuned);
}

/* Other work on the machine only ever adds time, so this tells better how much a pair holds. */
static uint64_t shorter_time(TimePair pair) {
    return pair.untuned_ns < pair.tuned_ns ? pair.untuned_ns : pair.tuned_ns;
}

/* The square of Student's t that chance exceeds 1 time in 20, in tenths. */
static int64_t critical_square(int64_t degrees_of_freedom) {
    static const int64_t squares[] = {399, 85, 55, 45, 41, 38, 36, 35, 34, 33, 32, 32, 31};
    const int64_t count = sizeof squares / sizeof *squares;
    return squares[(degrees_of_freedom < count ? degrees_of_freedom : count) - 1];
}

/* Student's test on a weighted mean. A pair's gain is bounded, so one stall cannot decide. */
Gain gain_of(const Pairs *pairs) {
    uint32_t count = pair_count(pairs);
    uint64_t longest_ns = 0;
    for (uint32_t i = 0; i < count; i++)
        if (shorter_time(pairs->items[i]) > longest_ns)
            longest_ns = shorter_time(pairs->items[i]);
    if (!longest_ns)
        return (Gain){0};

    int64_t weights[MAX_PAIRS], total = 0, total_of_squares = 0, sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = (int64_t)(shorter_time(pairs->items[i]) * MAX_WEIGHT / longest_ns);
        total += weights[i];
        total_of_squares += weights[i] * weights[i];
        sum += weights[i] * thousandths_of(pairs->items[i]);
    }
    int64_t mean = sum / total, spread = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t deviation = weights[i] * (thousandths_of(pairs->items[i]) - mean);
        spread += deviation * deviation;
    }
    /* How many pairs of equal weight would tell as much. */
    int64_t n = (total * total + total_of_squares / 2) / total_of_squares;
    bool is_large = mean >= LEAST_THOUSANDTHS_OF_FEW || mean <= -LEAST_THOUSANDTHS_OF_FEW;
    bool is_clear = n > 1 && mean != 0 && (n > FEW_PAIRS || is_large) &&
                    10 * sum * sum * (n - 1) >= critical_square(n - 1) * spread * n;
    return (Gain){(int32_t)mean, is_clear};
}
