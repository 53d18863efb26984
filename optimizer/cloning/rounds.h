/* Unrolls a loop in part, by making one round do the work of several. */
#ifndef HONE_ROUNDS_H
#define HONE_ROUNDS_H

#include "analysis/loops.h"

/* Whether the header's test is the loop's only branch. Its `trips` are then exact, if known. */
INTERNAL bool has_straight_rounds(const Module *m, const Loop *loop);

/* For such a loop, whose number of rounds is a multiple of `count`. Leaves dead tests behind. */
INTERNAL void join_rounds(Module *m, const Loop *loop, uint32_t count);

#endif
