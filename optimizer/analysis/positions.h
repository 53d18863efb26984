/* Two shaders that compute a position or a depth alike get the same bits from a driver, and a depth
 * pre-pass relies on that. Unless the output is Invariant, it lasts only while the driver sees that
 * computation as it was written. */
#ifndef HONE_POSITIONS_H
#define HONE_POSITIONS_H

#include "core/module.h"

/* What a decoration of a variable or member says that it is; or NONE. */
static inline uint32_t decorated_built_in(const Module *m, Id decoration) {
    uint32_t op = opcode(m, decoration), at = op == SpvOpMemberDecorate ? 2 : 1;
    bool is_built_in = (op == SpvOpDecorate || op == SpvOpMemberDecorate) &&
                       literal(m, decoration, at) == SpvDecorationBuiltIn;
    return is_built_in ? literal(m, decoration, at + 1) : NONE;
}

/* Sets `computes_position` on each function with a part in such a computation that a pass could
 * change. Returns whether there is any. */
INTERNAL bool find_position_functions(Module *m);

#endif
