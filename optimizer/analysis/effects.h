/* What an instruction does besides giving its result. */
#ifndef HONE_EFFECTS_H
#define HONE_EFFECTS_H

#include "analysis/pointers.h"
#include "core/cfg.h"

/* For the opcodes that have effects in some forms only. */
INTERNAL bool has_harmless_operands(const Module *m, Id inst);
INTERNAL bool has_pure_operands(const Module *m, Id inst);

/* Whether the instruction may go if nothing uses its result. */
static inline bool is_removable(const Module *m, Id inst) {
    return has_trait(m, inst, TRAIT_REMOVABLE) ||
           (type_of(m, inst) && has_harmless_operands(m, inst));
}

/* Whether it is cheap, and harmless to run where it would not have run. */
INTERNAL bool can_speculate(const Module *m, Id inst);

/* Whether it may write memory, or let other invocations' writes be seen. */
INTERNAL bool may_write(const Module *m, Id inst);

/* Whether its result depends on its operands alone. */
static inline bool is_pure(const Module *m, Id inst) {
    return has_trait(m, inst, TRAIT_PURE) ||
           (opcode(m, inst) != SpvOpLoad && type_of(m, inst) && has_pure_operands(m, inst));
}

/* Whether an instruction for which may_write holds could change what is at `pointer`. */
INTERNAL bool may_overwrite(Module *m, Id write, Id pointer);

INTERNAL bool may_end_invocation(const Module *m, Id inst);

/* Whether a call does more than give its result. Goes by its own callees' `is_harmless`. */
INTERNAL bool has_effects(Module *m, Function *function);

#endif
