/* Rules rewrite one instruction by looking at the definitions of its operands.
 *
 * A rule answers 0 for no match, the instruction itself after rewriting it in place, or another
 * value to replace it. It may emit instructions before its own. It uses no side table and no graph,
 * so it can run on code that is still being cloned.
 *
 * Rewriting ends because each rule reads operands from further back, or leaves a simpler opcode. */
#ifndef HONE_RULES_H
#define HONE_RULES_H

#include "rules/fold.h"

typedef Id Rule(Module *m, Id inst);

INTERNAL Id known_words(Module *m, Id inst, const HoneGuard *guard);
INTERNAL Rule simplify_shift, combine_access_chains;
INTERNAL Rule recognize_clamp, recognize_integer_clamp;
/* identities/ */
INTERNAL Rule simplify_add, simplify_subtract, simplify_multiply, simplify_division,
    simplify_remainder;
INTERNAL Rule simplify_and_or, simplify_xor, simplify_involution, simplify_extreme,
    simplify_extended;
INTERNAL Rule simplify_not, simplify_connective, simplify_boolean_equality, simplify_comparison;
INTERNAL Rule simplify_select, simplify_bitcast, simplify_resize, simplify_float_involution,
    copied_value;
/* composites/ */
INTERNAL Rule simplify_extract, simplify_construct, simplify_insert, simplify_logical_copy,
    simplify_gather;
INTERNAL Rule fix_extracted_lane, fix_inserted_lane, multiply_by_scalar;
/* fast_math.c */
INTERNAL Rule fold_loosely, add_loosely, subtract_loosely, multiply_loosely, divide_loosely,
    raise_loosely;
INTERNAL Rule clamp_loosely, mix_loosely;

/* Puts constants for the booleans that a phi gets from branches on their opposites. */
INTERNAL bool settle_short_circuit(Module *m, Id phi);

/* The only label that a terminator can go to, or 0. */
INTERNAL Id decided_target(Module *m, Id terminator);

/* Leaves the terminator just that edge. Its header keeps its merge instruction, even before an
 * OpBranch, until dissolve_constructs has seen whether anything still breaks out of it. */
INTERNAL void take_only(Module *m, Id terminator, Id target);

typedef struct Binary {
    Id x, y; /* a commutative operation's constant is y */
} Binary;

static inline Binary binary_of(const Module *m, Id inst) {
    Id x = operand(m, inst, 0), y = operand(m, inst, 1);
    bool commutes = has_trait(m, inst, TRAIT_COMMUTATIVE) || opcode(m, inst) == SpvOpFAdd ||
                    opcode(m, inst) == SpvOpFMul;
    return commutes && is_constant(m, x) ? (Binary){y, x} : (Binary){x, y};
}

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
    return is_enabled(m, PASS_FAST_MATH) &&
           !has_flag(m, inst, FLAG_NO_CONTRACTION | FLAG_EXACT | FLAG_OTHER_DECORATION);
}

#endif
