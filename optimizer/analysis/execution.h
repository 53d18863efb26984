/* Runs a function's arithmetic on what is known of it: constants, the phis along the edges taken so
 * far, and perhaps one invocation's ids. That is exact under wrap-around and for any step or test,
 * where a formula would need cases. */
#ifndef HONE_EXECUTION_H
#define HONE_EXECUTION_H

#include "analysis/workgroup.h"
#include "core/cfg.h"

typedef struct Execution {
    Module *m;
    Function *function;
    Notes *places; /* per phi, its place in `phis` plus 1 */
    struct PhiState *phis;
    uint32_t phi_count;
    const uint32_t *local_ids; /* by LocalId; or NULL */
    bool needs_exactness;      /* floats are unknown, since a device may round them otherwise */
} Execution;

INTERNAL Execution start_execution(Module *m, Function *function, bool needs_exactness);

/* Makes every phi unknown, or those of one block. */
INTERNAL void forget_all_phis(Execution *e);
INTERNAL void forget_phis(Execution *e, const Block *block);

INTERNAL void take_edge(Execution *e, const Block *from, const Block *to);
INTERNAL bool value_now(Execution *e, Id value, uint64_t *bits);

/* The most times that the header can be entered, or 0 if that is unknown or above `limit`. Other
 * exits may end the loop sooner. */
INTERNAL uint32_t count_trips(Execution *e, const Block *header, uint32_t limit);

#endif
