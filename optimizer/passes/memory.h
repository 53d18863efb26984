/* Load and store elimination, as part of the simplifying walk. */
#ifndef HONE_PASSES_MEMORY_H
#define HONE_PASSES_MEMORY_H

#include "core/cfg.h"

typedef struct MemoryWalk {
    Module *m;
    Function *function;
    Notes *notes;
    const Block *block;
    IdList writes; /* every pointer written so far, in walk order; 0 for "anything" */
    IdList unread; /* this block's stores that nothing may have read yet */
} MemoryWalk;

INTERNAL void memory_enter_block(MemoryWalk *walk, const Block *block);

/* Takes each instruction that is not pure. It may replace a load, or rewrite it as an extract. */
INTERNAL void memory_visit(MemoryWalk *walk, Id inst);

#endif
