/* Identities of wrapping integer arithmetic. Nothing moves through a division. */
#include "rules/rules.h"

#define ALL_ONES UINT64_MAX

static Id combine(Module *m, uint32_t op, Id inst, Id a, Id b) {
    return evaluate(m, &(Operation){op, type_of(m, inst), 2, {a, b}, false});
}

/* (x + a) + b = x + (a + b), for any associative operation */
static Id gather_constants(Module *m, Id inst, Binary outer) {
    uint32_t op = opcode(m, inst);
    if (!is_constant(m, outer.y) || !is_op(m, outer.x, op))
        return 0;
    Binary inner = binary_of(m, outer.x);
    Id both = combine(m, op, inst, inner.y, outer.y);
    return both ? rewrite(m, inst, op, OPERANDS(inner.x, both)) : 0;
}

/* The other operand of `inst`, if it is an `op` with `value` for one of them. */
static Id partner_in(const Module *m, Id inst, uint32_t op, Id value) {
    if (!is_op(m, inst, op))
        return 0;
    Id a = operand(m, inst, 0), b = operand(m, inst, 1);
    if (a == value)
        return b;
    return b == value ? a : 0;
}

Id simplify_add(Module *m, Id inst) {
    Binary b = binary_of(m, inst);
    /* x + 0 = x */
    if (is_splat_of(m, b.y, 0))
        return same_bits_as(m, inst, b.x);
    /* (a - y) + y = a */
    if (is_op(m, b.x, SpvOpISub) && operand(m, b.x, 1) == b.y)
        return same_bits_as(m, inst, operand(m, b.x, 0));
    /* x + -a = x - a */
    if (is_op(m, b.y, SpvOpSNegate))
        return rewrite(m, inst, SpvOpISub, OPERANDS(b.x, operand(m, b.y, 0)));
    return gather_constants(m, inst, b);
}

Id simplify_subtract(Module *m, Id inst) {
    Binary b = binary_of(m, inst);
    /* x - 0 = x;  x - x = 0;  0 - y = -y */
    if (is_splat_of(m, b.y, 0))
        return same_bits_as(m, inst, b.x);
    if (b.x == b.y)
        return splat_result(m, inst, 0);
    if (is_splat_of(m, b.x, 0))
        return rewrite(m, inst, SpvOpSNegate, OPERANDS(b.y));
    /* x - -a = x + a */
    if (is_op(m, b.y, SpvOpSNegate))
        return rewrite(m, inst, SpvOpIAdd, OPERANDS(b.x, operand(m, b.y, 0)));
    /* (a + y) - y = a */
    Id rest = partner_in(m, b.x, SpvOpIAdd, b.y);
    if (rest)
        return same_bits_as(m, inst, rest);
    /* (a + c) - d = a + (c - d) */
    if (!is_op(m, b.x, SpvOpIAdd) || !is_constant(m, b.y))
        return 0;
    Binary sum = binary_of(m, b.x);
    Id difference = combine(m, SpvOpISub, inst, sum.y, b.y);
    return difference ? rewrite(m, inst, SpvOpIAdd, OPERANDS(sum.x, difference)) : 0;
}

Id simplify_multiply(Module *m, Id inst) {
    Binary b = binary_of(m, inst);
    /* x * 0 = 0;  x * 1 = x;  x * -1 = -x */
    if (is_splat_of(m, b.y, 0))
        return splat_result(m, inst, 0);
    if (is_splat_of(m, b.y, 1))
        return same_bits_as(m, inst, b.x);
    if (is_splat_of(m, b.y, ALL_ONES))
        return rewrite(m, inst, SpvOpSNegate, OPERANDS(b.x));
    return gather_constants(m, inst, b);
}

/* The bits that may be set in any lane. */
static uint64_t possible_ones(const Module *m, Id value, uint32_t depth) {
    Lanes lanes;
    if (read_lanes(m, value, &lanes))
        return lanes.bits[0] | lanes.bits[1] | lanes.bits[2] | lanes.bits[3];
    uint64_t all = low_bits(shape_of(m, value).width);
    uint32_t op = opcode(m, value);
    /* A relaxed value's high bits are the device's to choose. */
    if (!depth-- || has_flag(m, value, FLAG_DECORATED))
        return all;
    switch (op) {
    case SpvOpBitwiseAnd:
        return possible_ones(m, operand(m, value, 0), depth) &
               possible_ones(m, operand(m, value, 1), depth);
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpSelect: {
        uint32_t first = op == SpvOpSelect;
        return possible_ones(m, operand(m, value, first), depth) |
               possible_ones(m, operand(m, value, first + 1), depth);
    }
    case SpvOpShiftRightLogical: {
        uint32_t count = constant_index(m, operand(m, value, 1));
        return count < shape_of(m, value).width
                   ? possible_ones(m, operand(m, value, 0), depth) >> count
                   : all;
    }
    case SpvOpUConvert:
        return shape_of(m, operand(m, value, 0)).width
                   ? all & possible_ones(m, operand(m, value, 0), depth)
                   : all;
    default:
        return all;
    }
}

/* A mask that keeps every bit that x can have is no mask, and one that keeps none gives 0. */
static Id simplify_mask(Module *m, Id inst, Binary b) {
    Lanes mask;
    if (!read_lanes(m, b.y, &mask))
        return 0;
    uint64_t ones = possible_ones(m, b.x, 3), kept = 0, dropped = 0;
    for (uint32_t i = 0; i < mask.shape.lanes; i++) {
        kept |= ones & mask.bits[i];
        dropped |= ones & ~mask.bits[i];
    }
    if (!kept)
        return splat_result(m, inst, 0);
    return dropped ? 0 : same_bits_as(m, inst, b.x);
}

Id simplify_and_or(Module *m, Id inst) {
    Binary b = binary_of(m, inst);
    /* `neutral` leaves x alone, and its complement swallows x. */
    uint64_t neutral = opcode(m, inst) == SpvOpBitwiseAnd ? ALL_ONES : 0;
    /* x & x = x;  x & ~0 = x;  x & 0 = 0;  x & ~x = 0 */
    if (b.x == b.y || is_splat_of(m, b.y, neutral))
        return same_bits_as(m, inst, b.x);
    if (is_splat_of(m, b.y, ~neutral) || partner_in(m, b.y, SpvOpNot, 0) == b.x ||
        partner_in(m, b.x, SpvOpNot, 0) == b.y)
        return splat_result(m, inst, ~neutral);
    Id masked = neutral ? simplify_mask(m, inst, b) : 0;
    return masked ? masked : gather_constants(m, inst, b);
}

Id simplify_xor(Module *m, Id inst) {
    Binary b = binary_of(m, inst);
    /* x ^ 0 = x;  x ^ x = 0;  (a ^ y) ^ y = a */
    if (is_splat_of(m, b.y, 0))
        return same_bits_as(m, inst, b.x);
    if (b.x == b.y)
        return splat_result(m, inst, 0);
    Id rest = partner_in(m, b.x, SpvOpBitwiseXor, b.y);
    return rest ? same_bits_as(m, inst, rest) : gather_constants(m, inst, b);
}

Id simplify_remainder(Module *m, Id inst) {
    Binary b = binary_of(m, inst);
    /* x % 1 = 0 */
    if (is_splat_of(m, b.y, 1))
        return splat_result(m, inst, 0);
    /* Unsigned, (x % a) % y = x % y if y divides a */
    if (opcode(m, inst) != SpvOpUMod || !is_op(m, b.x, SpvOpUMod) || !may_absorb(m, inst, b.x) ||
        !is_splat_of(m, combine(m, SpvOpUMod, inst, operand(m, b.x, 1), b.y), 0))
        return 0;
    return rewrite(m, inst, SpvOpUMod, OPERANDS(operand(m, b.x, 0), b.y));
}

/* Member 0 is the result, and member 1 the carry or the high half. */
Id simplify_extended(Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    bool swaps = op != SpvOpISubBorrow && is_constant(m, operand(m, inst, 0));
    Id x = operand(m, inst, swaps), y = operand(m, inst, !swaps);
    bool multiplies = op == SpvOpUMulExtended || op == SpvOpSMulExtended;
    /* x + 0 = x - 0 = (x, 0);  x * 0 = (0, 0);  unsigned, x * 1 = (x, 0) */
    bool is_zero = is_splat_of(m, y, 0);
    if (!is_zero && !(op == SpvOpUMulExtended && is_splat_of(m, y, 1)))
        return 0;
    Id zero = make_splat(m, type_of(m, x), 0);
    return rewrite(m, inst, SpvOpCompositeConstruct,
                   OPERANDS(multiplies && is_zero ? zero : x, zero));
}

/* x / 1 = x */
Id simplify_division(Module *m, Id inst) {
    return is_splat_of(m, operand(m, inst, 1), 1) ? same_bits_as(m, inst, operand(m, inst, 0)) : 0;
}

/* - -x = x, and likewise for any operation that undoes itself */
Id simplify_involution(Module *m, Id inst) {
    Id x = operand(m, inst, 0);
    return is_op(m, x, opcode(m, inst)) ? same_bits_as(m, inst, operand(m, x, 0)) : 0;
}

/* min(x, x) = x;  unsigned, min(x, 0) = 0 */
Id simplify_extreme(Module *m, Id inst) {
    Id x = operand(m, inst, 2), y = operand(m, inst, 3);
    if (code_of(m, inst) == GLSL(UMin) && (is_splat_of(m, x, 0) || is_splat_of(m, y, 0)))
        return splat_result(m, inst, 0);
    return x && x == y ? same_bits_as(m, inst, x) : 0;
}
