/* The call graph. A function is live while it is a root or a live function calls it. */
#ifndef HONE_CALLS_H
#define HONE_CALLS_H

#include "core/cfg.h"

/* Finds the roots, counts calls and orders the functions. */
INTERNAL void build_call_graph(Module *m);

/* Counts a function's calls again, after some may have gone. */
INTERNAL void recount_calls(Module *m, Function *function);

INTERNAL void count_new_call(Module *m, Function *caller, Id call);

/* One call to it is gone. If that was the last, so are its own calls. */
INTERNAL void release_call(Module *m, Function *callee);

/* Takes callees that release_call was given off their caller's list. */
INTERNAL void forget_released_calls(Module *m, Function *caller, const IdList *released);

INTERNAL Function *callee_of(Module *m, Id call);

typedef enum CallOrder {
    CALLEES_FIRST,
    CALLERS_FIRST
} CallOrder;

/* The next function with a body that is live at this moment, or NULL. */
INTERNAL Function *next_function(Module *m, CallOrder order, uint32_t *visited);

/* Whether a live function has one with this opcode. */
INTERNAL bool has_instruction(Module *m, uint32_t op);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable */
#define for_each_function(m, function, order)                                                      \
    for (uint32_t function##_visited = 0; function##_visited != NONE; function##_visited = NONE)   \
        for (Function * function; (function = next_function(m, order, &function##_visited));)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
