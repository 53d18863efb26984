/* Whether a variant's times show that it is faster. No floats: this also runs in the layer. */
#ifndef HONE_TUNING_VERDICT_H
#define HONE_TUNING_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

/* The square of a normal deviate, in hundredths. */
typedef enum Odds {
    ODDS_1_IN_50 = 432,
    ODDS_1_IN_200 = 664
} Odds;

typedef struct Judgement {
    uint64_t original, variant; /* the medians */
    bool is_faster;
    bool is_promising; /* more samples may yet show it */
} Judgement;

/* Sorts both sides, which have `count` times each. A variant that is no faster passes at about
 * these odds, or at the longest that so few times allow. */
Judgement judge_times(uint64_t *original, uint64_t *variant, unsigned count, Odds odds);

#endif
