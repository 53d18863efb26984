#ifndef HONE_MOVE_H
#define HONE_MOVE_H

#include "analysis/loops.h"

/* Moves a value that is invariant in the loop to just before it, with all that it is computed from.
 * Returns the work that this saves a driver, which itself hoists what every round computes. */
INTERNAL uint64_t move_out_of_loop(const Loops *loops, const Loop *loop, Id value);

#endif
