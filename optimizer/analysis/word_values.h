/* Computes integers that depend on nothing but uniform words and a compute invocation's ids. */
#ifndef HONE_WORD_VALUES_H
#define HONE_WORD_VALUES_H

#include "analysis/scalars.h"
#include "analysis/uniform_words.h"

typedef struct Trial {
    const HoneGuard *words; /* if NULL, every word is 1: only the dependence is of interest */
    uint32_t invocation;    /* picks one out of the largest dispatch; 0 leaves the ids unknown */
} Trial;

INTERNAL bool value_in_trial(Module *m, Trial trial, Scalar s, uint64_t *bits);

#endif
