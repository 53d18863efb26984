/* Counters of two words with a carry, which may be so wide that they never run out. */
#ifndef HONE_COUNTERS_H
#define HONE_COUNTERS_H

#include "analysis/conditions.h"

typedef struct Countdown {
    uint64_t steps; /* at least, over any number of entries into a loop; 0 if it is no counter */
    Id step;        /* the instruction that steps the low word */
} Countdown;

/* For a condition that has this truth exactly when both words of a counter have certain values. */
INTERNAL Countdown countdown_to(Module *m, const Function *function, Scalar condition, bool truth);

#endif
