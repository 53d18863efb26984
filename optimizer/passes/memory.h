/* Load and store elimination, as part of the simplifying walk. Takes the notes. */
#ifndef HONE_PASSES_MEMORY_H
#define HONE_PASSES_MEMORY_H

#include "analysis/cfg.h"

typedef struct MemoryWalk {
    Module *m;
    Function *function;
    const Block *block;
    IdList writes; /* every pointer written so far, in walk order; 0 for "anything" */
    IdList unread; /* this block's stores that nothing may have read yet */
} MemoryWalk;

void memory_enter_block(MemoryWalk *walk, const Block *block);

/* Takes each instruction that is not pure. It may replace a load, or rewrite it as an extract. */
void memory_visit(MemoryWalk *walk, Id inst);

#endif
