/* Identities of booleans, integer comparisons and selects. */
#include "rules/rules.h"

/* Float orderings have none here: !(a < b) is not a >= b, and drivers mishandle the unordered
 * forms that it would be. */
static uint32_t opposite_of(uint32_t op) {
    static const uint16_t pairs[][2] = {
        {SpvOpIEqual, SpvOpINotEqual},
        {SpvOpLogicalEqual, SpvOpLogicalNotEqual},
        {SpvOpFOrdEqual, SpvOpFUnordNotEqual},
        {SpvOpFUnordEqual, SpvOpFOrdNotEqual},
        {SpvOpULessThan, SpvOpUGreaterThanEqual},
        {SpvOpUGreaterThan, SpvOpULessThanEqual},
        {SpvOpSLessThan, SpvOpSGreaterThanEqual},
        {SpvOpSGreaterThan, SpvOpSLessThanEqual},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (pairs[i][0] == op || pairs[i][1] == op)
            return pairs[i][pairs[i][0] == op];
    return 0;
}

static Id negation_of(Module *m, Id inst, Id value) {
    return rewrite(m, inst, SpvOpLogicalNot, OPERANDS(value));
}

static bool negates(const Module *m, Id a, Id b) {
    return is_op(m, a, SpvOpLogicalNot) && operand(m, a, 0) == b;
}

Id simplify_not(Module *m, Id inst) {
    Id x = operand(m, inst, 0);
    /* !!a = a;  !(a == b) = a != b */
    if (is_op(m, x, SpvOpLogicalNot))
        return operand(m, x, 0);
    uint32_t opposite = opposite_of(opcode(m, x));
    if (!opposite || has_flag(m, x, FLAG_OTHER_DECORATION | FLAG_NO_CONTRACTION))
        return 0;
    return rewrite(m, inst, opposite, OPERANDS(operand(m, x, 0), operand(m, x, 1)));
}

static bool is_opposite(const Module *m, Id a, Id b) {
    return negates(m, a, b) ||
           (opposite_of(opcode(m, a)) && is_op(m, b, opposite_of(opcode(m, a))) &&
            !has_flag(m, a, FLAG_DECORATED) && !has_flag(m, b, FLAG_DECORATED) &&
            operand(m, a, 0) == operand(m, b, 0) && operand(m, a, 1) == operand(m, b, 1));
}

/* x || y is a branch on !x and a phi of x. Once !x is a comparison of its own, a driver no longer
 * sees that x is true on that edge, and keeps both. */
bool settle_short_circuit(Module *m, Id phi) {
    bool changed = false;
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2) {
        Id branch = terminator_of(m, operand(m, phi, i + 1));
        if (opcode(m, branch) != SpvOpBranchConditional ||
            operand(m, branch, 1) == operand(m, branch, 2) ||
            !is_opposite(m, operand(m, branch, 0), operand(m, phi, i)))
            continue;
        Id truth = make_bool(m, operand(m, branch, 2) == parent_of(m, phi));
        set_operand(m, phi, i, truth);
        changed = true;
    }
    return changed;
}

Id simplify_connective(Module *m, Id inst) {
    Id x = binary_of(m, inst).x, y = binary_of(m, inst).y;
    bool neutral = opcode(m, inst) == SpvOpLogicalAnd;
    /* x && x = x;  x && true = x;  x && false = false;  x && !x = false */
    if (x == y || is_splat_of(m, y, neutral))
        return x;
    if (is_splat_of(m, y, !neutral) || negates(m, x, y) || negates(m, y, x))
        return splat_result(m, inst, !neutral);
    return 0;
}

Id simplify_boolean_equality(Module *m, Id inst) {
    Id x = binary_of(m, inst).x, y = binary_of(m, inst).y;
    bool equal = opcode(m, inst) == SpvOpLogicalEqual;
    /* (x == x) = true;  (x == true) = x;  (x == false) = !x */
    if (x == y)
        return splat_result(m, inst, equal);
    if (is_splat_of(m, y, equal))
        return x;
    return is_splat_of(m, y, !equal) ? negation_of(m, inst, x) : 0;
}

/* ((c ? 1 : 0) != 0) = c, for any constants */
static Id compare_selected_constants(Module *m, Id inst, Id select, Id y) {
    if (!is_op(m, select, SpvOpSelect) || !is_constant(m, y))
        return 0;
    Id condition = operand(m, select, 0);
    if (type_of(m, condition) != type_of(m, inst))
        return 0;
    Operation comparison = {
        opcode(m, inst), type_of(m, inst), 2, {operand(m, select, 1), y}, false};
    Id if_true = evaluate(m, &comparison);
    comparison.arguments[0] = operand(m, select, 2);
    Id if_false = evaluate(m, &comparison);
    if (!if_true || !if_false)
        return 0;
    return rewrite(m, inst, SpvOpSelect, OPERANDS(condition, if_true, if_false));
}

Id simplify_comparison(Module *m, Id inst) {
    Id x = binary_of(m, inst).x, y = binary_of(m, inst).y;
    uint32_t op = opcode(m, inst);
    /* (x <= x) = true;  (x < x) = false */
    bool holds_if_equal = op == SpvOpIEqual || op == SpvOpUGreaterThanEqual ||
                          op == SpvOpSGreaterThanEqual || op == SpvOpULessThanEqual ||
                          op == SpvOpSLessThanEqual;
    if (x == y)
        return splat_result(m, inst, holds_if_equal);
    /* Unsigned, (x < 0) = false;  (x >= 0) = true */
    if (((op == SpvOpULessThan || op == SpvOpUGreaterThanEqual) && is_splat_of(m, y, 0)) ||
        ((op == SpvOpUGreaterThan || op == SpvOpULessThanEqual) && is_splat_of(m, x, 0)))
        return splat_result(m, inst, holds_if_equal);
    return compare_selected_constants(m, inst, x, y);
}

static Id simplify_boolean_select(Module *m, Id inst, Id condition, Id x, Id y) {
    /* (c ? true : y) = c || y;  (c ? x : false) = c && x;  (c ? false : true) = !c */
    if (x == condition || is_splat_of(m, x, true))
        return rewrite(m, inst, SpvOpLogicalOr, OPERANDS(condition, y));
    if (y == condition || is_splat_of(m, y, false))
        return rewrite(m, inst, SpvOpLogicalAnd, OPERANDS(condition, x));
    if (is_splat_of(m, x, false) && is_splat_of(m, y, true))
        return negation_of(m, inst, condition);
    /* (a < b ? x : true) = a >= b || x;  (a < b ? false : y) = a >= b && y */
    bool is_or = is_splat_of(m, y, true);
    if ((!is_or && !is_splat_of(m, x, false)) || !is_integer_comparison(opcode(m, condition)) ||
        has_flag(m, condition, FLAG_DECORATED))
        return 0;
    Id opposite = emit(m, inst, opposite_of(opcode(m, condition)), type_of(m, condition),
                       OPERANDS(operand(m, condition, 0), operand(m, condition, 1)));
    return rewrite(m, inst, is_or ? SpvOpLogicalOr : SpvOpLogicalAnd,
                   OPERANDS(opposite, is_or ? x : y));
}

/* With a constant condition whose lanes differ, a select is a shuffle. */
static Id select_constant_lanes(Module *m, Id inst, Id x, Id y) {
    Lanes condition;
    if (!read_lanes(m, operand(m, inst, 0), &condition) ||
        condition.shape.lanes != vector_length(m, type_of(m, inst)))
        return 0;
    uint32_t words[2 + MAX_LANES] = {x, y}, lanes = condition.shape.lanes;
    for (uint32_t i = 0; i < lanes; i++)
        words[2 + i] = condition.bits[i] ? i : lanes + i;
    return rewrite(m, inst, SpvOpVectorShuffle, (Operands){words, 2 + lanes});
}

Id simplify_select(Module *m, Id inst) {
    Id condition = operand(m, inst, 0), x = operand(m, inst, 1), y = operand(m, inst, 2);
    /* (c ? x : x) = x;  (true ? x : y) = x;  (false ? x : y) = y */
    if (x == y || is_splat_of(m, condition, true))
        return x;
    if (is_splat_of(m, condition, false))
        return y;
    /* (!c ? x : y) = c ? y : x */
    if (is_op(m, condition, SpvOpLogicalNot))
        return rewrite(m, inst, SpvOpSelect, OPERANDS(operand(m, condition, 0), y, x));
    /* (c ? (c ? a : b) : y) = c ? a : y */
    if (is_op(m, x, SpvOpSelect) && operand(m, x, 0) == condition)
        return rewrite(m, inst, SpvOpSelect, OPERANDS(condition, operand(m, x, 1), y));
    if (is_op(m, y, SpvOpSelect) && operand(m, y, 0) == condition)
        return rewrite(m, inst, SpvOpSelect, OPERANDS(condition, x, operand(m, y, 2)));
    if (is_constant(m, condition))
        return select_constant_lanes(m, inst, x, y);
    if (type_of(m, inst) == type_of(m, condition))
        return simplify_boolean_select(m, inst, condition, x, y);
    return 0;
}
