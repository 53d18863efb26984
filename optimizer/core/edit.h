/* The edits that keep decorations and types in step. */
#ifndef HONE_EDIT_H
#define HONE_EDIT_H

#include "core/annotations.h"
#include "core/types.h"

/* In no ring yet, with its decorations but not its name. */
INTERNAL Id make_copy(Module *m, Id inst);

/* A variable at the start of the function. */
INTERNAL Id make_local(Module *m, Function *function, Id pointee);

/* Adds whichever of the two the module lacks. */
INTERNAL void declare_extension(Module *m, uint32_t capability, const char *extension);

/* Every use of `id` reads `value` from now on. */
INTERNAL void redirect_uses(Module *m, Id id, Id value);

/* What the phi takes from the block `from` becomes `value`, from the block `label`. */
INTERNAL void set_incoming(Module *m, Id phi, Id from, Id value, Id label);

static inline void replace(Module *m, Id inst, Id value) {
    redirect_uses(m, inst, value);
    remove_inst(m, inst);
}

#endif
