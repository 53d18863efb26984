/* Walks back from values to all that they are computed from: through operands, calls, and the
 * shader's own variables. */
#ifndef HONE_FLOWS_H
#define HONE_FLOWS_H

#include "analysis/uniform_words.h"

typedef struct Flows {
    Module *m;
    WordTable *table;
    Notes *notes;
    IdList links;   /* pairs of a source and the next link */
    IdList pending; /* where the walk has yet to go; the caller adds its starting points */
    uint64_t words; /* those of the table that it has reached */
} Flows;

INTERNAL Flows trace_flows(Module *m, WordTable *table);

/* The next pending value that is no copy of words; or 0 at the end. */
INTERNAL Id follow_flows(Flows *flows);

/* Makes the walk go on to what a value is computed from. */
INTERNAL void push_sources(Flows *flows, Id value);

/* The same for the indices, if this is an access chain into the shader's own memory. */
INTERNAL void push_local_indices(Flows *flows, Id inst);

/* Whether which store or return gives a variable or function its value is up to control flow. */
INTERNAL bool has_chosen_source(const Flows *flows, Id value);

#endif
