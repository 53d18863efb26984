#ifndef HONE_LIMITS_CHOICE_H
#define HONE_LIMITS_CHOICE_H

#include "passes/limits/bounds.h"

/* By a loop's place in Loops.items, and NULL for one that is to stay. NULL if all are. Charges the
 * budget for what it chooses. */
INTERNAL BoundedLoop **choose_bounded_loops(const Loops *loops);

/* In each round. */
static inline uint32_t cost_of_bounds(const BoundedLoop *found) {
    return found->count * (1 + COST_OF_BRANCH);
}

#endif
