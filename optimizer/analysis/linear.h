/* Integers that change by the same amount in each round of a loop. They wrap, as all integers do.
 */
#ifndef HONE_LINEAR_H
#define HONE_LINEAR_H

#include "analysis/loops.h"
#include "analysis/scalars.h"

enum {
    MAX_LINEAR_NODES = 16
};

typedef enum LinearKind {
    LINEAR_FIXED,   /* `value` comes from outside the loop */
    LINEAR_COUNTER, /* `value` is a phi; node `left` is its start, and `right` its step */
    LINEAR_SUM,
    LINEAR_DIFFERENCE,
    LINEAR_PRODUCT, /* node `right` is fixed */
    LINEAR_SHIFT    /* to the left, by a constant */
} LinearKind;

typedef struct LinearNode {
    LinearKind kind;
    Scalar value;
    uint32_t left, right;
    bool counts_down; /* a counter's step is taken away */
} LinearNode;

/* An expression whose nodes come after their operands. The last is the whole. */
typedef struct Linear {
    LinearNode nodes[MAX_LINEAR_NODES];
    uint32_t count;
} Linear;

/* Fails unless the value is linear in counters of the loop. */
INTERNAL bool find_linear(const Loops *loops, const Loop *loop, Scalar value, Linear *linear);

/* Guesses that steps and factors are positive, unless they are constants. */
INTERNAL bool is_likely_to_fall(const Module *m, const Linear *linear);

#endif
