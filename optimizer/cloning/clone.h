/* Copies a run of blocks, folding as it goes, so that only what can be reached is ever copied. */
#ifndef HONE_CLONE_H
#define HONE_CLONE_H

#include "core/calls.h"

/* The caller gives each parameter, or each phi of the first block, its value in `values`.
 * Afterwards, cloned_value says what became of each value.
 *
 * The source's graph is read as it stands, even if stale: the source may be the target. */
typedef struct Clone {
    Module *m;
    Notes *values;
    Function *source, *target;
    uint32_t first, end; /* positions in the source */
    Id entry;            /* an empty block, to receive the first one */
    Id back_edge_target; /* stands in for the first block as a branch target */

    const HoneGuard *guard;   /* holds wherever the copy runs; or NULL */
    bool has_nothing_to_fold; /* the source is simplified, and is given no constant */

    /* Results. Arrays are indexed from `first`. */
    Id *labels;      /* 0 for a block that nothing names */
    bool *is_copied; /* a block that is named but not reached is a dead end */
    Id *only_target; /* the source's label, where a branch was decided */
    bool takes_back_edge;
    uint32_t instructions;
} Clone;

/* The first block loses its phis and its OpLoopMerge. Variables go to the target's entry block, and
 * an initializer becomes a store. Returns stay as they are. */
INTERNAL void clone_blocks(Clone *clone);

/* The copy's label for one of the source's blocks, made now if need be. */
INTERNAL Id cloned_label(Clone *clone, const Block *block);

static inline Id cloned_value(const Module *m, const Notes *values, Id value) {
    return note(values, value) ? resolve(m, note(values, value)) : value;
}

/* Whether a loop header's branch would still be valid without the OpLoopMerge before it. */
INTERNAL bool can_move_branch_out_of_header(const Function *function, const Block *header);

#endif
