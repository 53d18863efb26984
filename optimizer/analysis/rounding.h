/* Which float results are the driver's to choose. It may regroup and fuse what is not `precise`,
 * and it chooses by what it sees side by side and by when it learns that an operand is a constant.
 */
#ifndef HONE_ROUNDING_H
#define HONE_ROUNDING_H

#include "core/module.h"

static inline bool is_integer_conversion(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpConvertSToF || opcode(m, inst) == SpvOpConvertUToF;
}

INTERNAL bool rounds_freely(const Module *m, Id inst);

/* How many instructions of live functions do. */
INTERNAL uint32_t count_free_floats(Module *m);

#endif
