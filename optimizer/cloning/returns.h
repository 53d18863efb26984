/* An inlined return is a break, and a break leaves only one loop. */
#ifndef HONE_RETURNS_H
#define HONE_RETURNS_H

#include "core/cfg.h"

static inline bool is_return(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpReturn || opcode(m, inst) == SpvOpReturnValue;
}

INTERNAL bool has_return_in_loop(Module *m, Function *function);

/* Makes each return in a loop set a flag and break; after each loop, the flag leads on outwards.
 * Fails, with nothing changed, if a value that this would cut off cannot live in a variable. */
INTERNAL bool hoist_returns_out_of_loops(Module *m, Function *function);

#endif
