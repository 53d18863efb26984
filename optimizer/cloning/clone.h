/* Copies a run of blocks, folding as it goes, so that only what can be reached is ever copied. */
#ifndef HONE_CLONE_H
#define HONE_CLONE_H

#include "analysis/calls.h"

/* Before cloning, clear the notes and give each parameter, or each phi of the first block, its
 * value as its note. Afterwards, cloned_value says what became of each value.
 *
 * The source's graph is read as it stands, even if stale: the source may be the target. */
typedef struct Clone {
    Module *m;
    Function *source, *target;
    uint32_t first, end; /* positions in the source */
    Id entry;            /* an empty block, to receive the first one */
    Id back_edge_target; /* stands in for the first block as a branch target */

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
void clone_blocks(Clone *clone);

/* The copy's label for one of the source's blocks, made now if need be. */
Id cloned_label(Clone *clone, const Block *block);

static inline Id cloned_value(const Module *m, Id value) {
    return note(m, value) ? resolve(m, note(m, value)) : value;
}

/* Whether a loop header's branch would still be valid without the OpLoopMerge before it. */
bool can_move_branch_out_of_header(const Function *function, const Block *header);

#endif
