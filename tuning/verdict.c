#include "tuning/verdict.h"

#include <stdlib.h>

enum {
    MIN_GAIN_PERCENT = 3,
    FEWEST_TIMES = 4 /* of which all may win by chance 1 time in 70 */
};

static int compare_times(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool gains(uint64_t original, uint64_t variant) {
    return variant * 100 <= original * (100 - MIN_GAIN_PERCENT);
}

/* Mann and Whitney's test: by chance, the wins have mean n^2 / 2 and variance n^2 (2n + 1) / 12. */
static bool wins_enough(uint64_t wins, uint64_t n, Odds odds) {
    if (n < FEWEST_TIMES || 2 * wins <= n * n)
        return false;
    uint64_t lead = 2 * wins - n * n;
    return wins == n * n || 300 * lead * lead >= odds * n * n * (2 * n + 1);
}

/* Ranks, unlike means, shrug off a first dispatch that includes the driver's late compilation. */
Judgement judge_times(uint64_t *original, uint64_t *variant, unsigned count, Odds odds) {
    if (!count)
        return (Judgement){0};
    unsigned wins = 0;
    for (unsigned i = 0; i < count; i++)
        for (unsigned k = 0; k < count; k++)
            wins += variant[i] < original[k];
    qsort(original, count, sizeof *original, compare_times);
    qsort(variant, count, sizeof *variant, compare_times);
    Judgement judgement = {.original = original[count / 2], .variant = variant[count / 2]};
    bool gains_at_median = gains(judgement.original, judgement.variant);
    judgement.is_faster = gains_at_median && wins_enough(wins, count, odds);
    /* Other work on the machine only ever adds time, so a gain can show in the best times alone. */
    unsigned second_best = count > 1;
    judgement.is_promising = gains_at_median || gains(original[second_best], variant[second_best]);
    return judgement;
}
