/* Level fast: float rules that may change a result. Each says what it gives up. None sees a
 * NoContraction or Invariant value, or a module with float controls. */
#include "core/floats.h"
#include "rules/rules.h"

static Id evaluate_loosely(Module *m, uint32_t code, Id a, Id b) {
    return evaluate(m, &(Operation){code, type_of(m, a), 2, {a, b}, true});
}

static Id emit_like(Module *m, Id inst, uint32_t op, Operands operands) {
    Id step = emit(m, inst, op, type_of(m, inst), operands);
    inherit_decorations(m, inst, step, FLAG_RELAXED);
    return step;
}

static bool is_zero(Module *m, Id value) {
    return is_float_splat_of(m, value, 0.0) || is_float_splat_of(m, value, -0.0);
}

/* (x + a) + b = x + (a + b), and likewise for products. Gives up one rounding. */
static Id regroup_constants(Module *m, Id inst, Id x, Id y) {
    uint32_t op = opcode(m, inst);
    if (opcode(m, x) != op || !may_approximate(m, x) || !may_absorb(m, inst, x))
        return 0;
    bool swaps = op != SpvOpVectorTimesScalar && is_constant(m, operand(m, x, 0));
    Id both =
        evaluate_loosely(m, op == SpvOpFAdd ? SpvOpFAdd : SpvOpFMul, operand(m, x, !swaps), y);
    return both ? rewrite(m, inst, op, OPERANDS(operand(m, x, swaps), both)) : 0;
}

Id multiply_loosely(Module *m, Id inst) {
    Id x = binary_of(m, inst).x, y = binary_of(m, inst).y;
    /* x * 0 = 0. Gives up NaNs, infinities and the sign of zero. */
    if (is_zero(m, y))
        return splat_result(m, inst, 0);
    /* x * 1 = x;  x * -1 = -x. Gives up the flushing of denormals. */
    if (is_float_splat_of(m, y, 1))
        return x;
    if (is_float_splat_of(m, y, -1))
        return rewrite(m, inst, SpvOpFNegate, OPERANDS(x));
    return regroup_constants(m, inst, x, y);
}

Id subtract_loosely(Module *m, Id inst) {
    Id x = binary_of(m, inst).x, y = binary_of(m, inst).y;
    /* x - 0 = x;  0 - y = -y. Gives up the sign of zero. */
    if (is_zero(m, y))
        return x;
    if (is_zero(m, x))
        return rewrite(m, inst, SpvOpFNegate, OPERANDS(y));
    /* x - x = 0. Gives up NaNs and infinities. */
    return x == y ? splat_result(m, inst, 0) : 0;
}

Id divide_loosely(Module *m, Id inst) {
    Id x = binary_of(m, inst).x, y = binary_of(m, inst).y;
    /* x / c = x * (1 / c). Gives up one rounding. */
    if (is_constant(m, y)) {
        Id reciprocal = evaluate_loosely(m, SpvOpFDiv, make_float(m, type_of(m, inst), 1), y);
        return reciprocal ? rewrite(m, inst, SpvOpFMul, OPERANDS(x, reciprocal)) : 0;
    }
    /* 1 / sqrt(a) = inversesqrt(a). Gives up the last bits. */
    if (code_of(m, y) == GLSL(Sqrt) && may_approximate(m, y) && may_absorb(m, inst, y) &&
        is_float_splat_of(m, x, 1))
        return rewrite_as_glsl(m, inst, GLSLstd450InverseSqrt, OPERANDS(operand(m, y, 2)));
    return 0;
}

/* Small powers become products and roots. Gives up the last bits, and what the device's pow does
 * with a negative or zero base. */
Id raise_loosely(Module *m, Id inst) {
    Id x = operand(m, inst, 2), exponent = operand(m, inst, 3);
    if (is_zero(m, exponent))
        return make_float(m, type_of(m, inst), 1);
    if (is_float_splat_of(m, exponent, 1))
        return x;
    if (is_float_splat_of(m, exponent, 0.5))
        return rewrite_as_glsl(m, inst, GLSLstd450Sqrt, OPERANDS(x));
    if (is_float_splat_of(m, exponent, -0.5))
        return rewrite_as_glsl(m, inst, GLSLstd450InverseSqrt, OPERANDS(x));
    if (is_float_splat_of(m, exponent, -1))
        return rewrite(m, inst, SpvOpFDiv, OPERANDS(make_float(m, type_of(m, inst), 1), x));
    if (is_float_splat_of(m, exponent, 2))
        return rewrite(m, inst, SpvOpFMul, OPERANDS(x, x));
    bool is_cube = is_float_splat_of(m, exponent, 3);
    if (!is_cube && !is_float_splat_of(m, exponent, 4))
        return 0;
    Id square = emit_like(m, inst, SpvOpFMul, OPERANDS(x, x));
    return rewrite(m, inst, SpvOpFMul, OPERANDS(square, is_cube ? x : square));
}

/* Any operation on constants. Gives up the device's own approximation. */
Id fold_loosely(Module *m, Id inst) {
    Operation operation;
    if (!describe_operation(m, inst, &operation))
        return 0;
    operation.may_approximate = true;
    return evaluate(m, &operation);
}

/* x + 0 = x. Gives up the sign of zero. */
Id add_loosely(Module *m, Id inst) {
    Binary b = binary_of(m, inst);
    return is_zero(m, b.y) ? b.x : regroup_constants(m, inst, b.x, b.y);
}

/* Gives up NaNs, which went to the lower bound. */
Id clamp_loosely(Module *m, Id inst) {
    return rewrite_as_glsl(m, inst, GLSLstd450FClamp,
                           OPERANDS(operand(m, inst, 2), operand(m, inst, 3), operand(m, inst, 4)));
}

/* mix(x, y, 0) = x;  mix(x, y, 1) = y. Gives up NaNs and infinities. */
Id mix_loosely(Module *m, Id inst) {
    Id share = operand(m, inst, 4);
    if (is_zero(m, share))
        return operand(m, inst, 2);
    return is_float_splat_of(m, share, 1) ? operand(m, inst, 3) : 0;
}
