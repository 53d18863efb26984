/* Rules rewrite one instruction by looking at the definitions of its operands.
 *
 * A rule answers 0 for no match, the instruction itself after rewriting it in place, or another
 * value to replace it. It may emit instructions before its own. It uses no notes and no graph, so
 * it can run on code that is still being cloned.
 *
 * Rewriting ends because each rule reads operands from further back, or leaves a simpler opcode. */
#ifndef HONE_RULES_H
#define HONE_RULES_H

#include "rules/evaluate.h"

/* Applies the enabled rules until none matches. Returns the instruction, or what replaced it. */
Id apply_rules(Module *m, Id inst);

Id fold_constants(Module *m, Id inst);
Id simplify_shift(Module *m, Id inst);
Id simplify_integer(Module *m, Id inst);
Id simplify_extended(Module *m, Id inst);
Id simplify_logic(Module *m, Id inst);
Id simplify_conversion(Module *m, Id inst);
Id simplify_select(Module *m, Id inst);
Id simplify_extract(Module *m, Id inst);
Id simplify_aggregate(Module *m, Id inst);
Id simplify_vector(Module *m, Id inst);
Id combine_access_chains(Module *m, Id inst);
Id recognize_clamp(Module *m, Id inst);
Id simplify_float_loosely(Module *m, Id inst);

/* The only label that a terminator can go to, or 0. */
Id decided_target(Module *m, Id terminator);

/* Leaves the terminator just that edge. Its header keeps its merge instruction, even before an
 * OpBranch, until dissolve_constructs has seen whether anything still breaks out of it. */
void take_only(Module *m, Id terminator, Id target);

/* `value` as the instruction's result. Integer operands may differ from it in signedness. */
static inline Id same_bits_as(Module *m, Id inst, Id value) {
    if (type_of(m, value) == type_of(m, inst))
        return value;
    return rewrite(m, inst, SpvOpBitcast, OPERANDS(value));
}

static inline Id splat_result(Module *m, Id inst, uint64_t bits) {
    return make_splat(m, type_of(m, inst), bits);
}

/* Whether a rule may look through `value` as an instruction of this opcode. */
static inline bool is_op(const Module *m, Id value, uint32_t op) {
    return opcode(m, value) == op && !has_flag(m, value, FLAG_OTHER_DECORATION);
}

/* Whether `inst` may take over what `inner` computes: RelaxedPrecision must not spread. */
static inline bool may_absorb(const Module *m, Id inst, Id inner) {
    return !has_flag(m, inst, FLAG_RELAXED) || has_flag(m, inner, FLAG_RELAXED);
}

/* Whether the level lets this instruction's float result change. */
static inline bool may_approximate(const Module *m, Id inst) {
    return m->fast_math_is_open &&
           !has_flag(m, inst, FLAG_NO_CONTRACTION | FLAG_EXACT | FLAG_OTHER_DECORATION);
}

#endif
