#ifndef HONE_VERSIONS_H
#define HONE_VERSIONS_H

#include "analysis/loops.h"

/* Whether add_fallback can put a branch before the loop. */
static inline bool can_add_fallback(const Function *function, const Loop *loop) {
    return !loop->header->is_merge && !loop->header->is_continue_target &&
           function->depth < HONE_MAX_NESTING;
}

/* Makes `if (condition) loop; else a copy of it`. The loop's results must have been demoted.
 * Returns the block that now leads into the loop. The function's graph is not rebuilt, so other
 * loops keep their blocks and can have their turn; `loop->preheader` is then one block too early.
 */
INTERNAL Id add_fallback(Module *m, Function *function, const Loop *loop, Id condition);

#endif
