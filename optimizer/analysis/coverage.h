/* Whether stores fill a variable before control first comes to some point. It runs each invocation
 * on what is known, and counts only the stores that it is sure of. */
#ifndef HONE_COVERAGE_H
#define HONE_COVERAGE_H

#include "analysis/execution.h"

typedef struct Filling {
    Id variable;
    const Id *stores; /* those that count */
    uint32_t store_count;
    Id start, goal;      /* an instruction or a label; and an instruction that it dominates */
    int64_t work;        /* what the answer may cost */
    const IdList *loads; /* if not NULL, only what these may read needs filling */
} Filling;

/* For workgroup memory, the invocations fill it between them, and must all come to the goal. */
INTERNAL bool is_filled(Execution *e, const Filling *filling);

#endif
