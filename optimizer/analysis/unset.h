/* Whether a local variable is set wherever it is read. Programs rely on what a driver makes of an
 * unset one, so no pass may choose a value for it. Initializers do not count here. */
#ifndef HONE_UNSET_H
#define HONE_UNSET_H

#include "analysis/execution.h"
#include "analysis/locals.h"

/* Marks a variable that Hone made, and the OpUndef that it starts with. No run uses that value, so
 * it may be any. The bit has another meaning on types only. */
enum {
    FLAG_FILLER = FLAG_HANDLE
};

static inline bool is_filler(const Module *m, Id value) {
    return opcode(m, value) == SpvOpUndef && has_flag(m, value, FLAG_FILLER);
}

/* Whether a store of the whole variable comes before each load, on every path. */
INTERNAL bool is_set_at_once(Module *m, const Function *function, const Locals *locals,
                             const Local *local);

/* The same, or stores of its parts are sure to have set all that each load may read. */
INTERNAL bool is_set_where_read(Execution *e, const Locals *locals, const Local *local);

#endif
