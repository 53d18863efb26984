/* Walks back from values to all that they are computed from: through operands, calls, and the
 * shader's own variables. */
#ifndef HONE_FLOWS_H
#define HONE_FLOWS_H

#include "core/module.h"

typedef struct Flows {
    Module *m;
    Notes *notes;
    IdList links;   /* pairs of a source and the next link */
    IdList pending; /* where the walk has yet to go; the caller adds its starting points */
    uint64_t words; /* the push-constant words that it has reached */
} Flows;

INTERNAL Flows trace_flows(Module *m);

/* Takes one step, and returns the value that it reached; or 0 at the end. */
INTERNAL Id follow_flows(Flows *flows);

/* Whether which store or return gives a variable or function its value is up to control flow. */
INTERNAL bool has_chosen_source(const Flows *flows, Id value);

#endif
