/* A rough guess at what code costs a GPU, in units of one addition. */
#ifndef HONE_COST_H
#define HONE_COST_H

#include "analysis/loops.h"

INTERNAL uint32_t cost_of(const Module *m, Id inst);

/* Of the blocks from `first` up to `end`, each as often as its loop is likely to run. */
INTERNAL uint64_t cost_of_blocks(const Loops *loops, uint32_t first, uint32_t end);

#endif
