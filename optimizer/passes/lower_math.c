/* Expands three built-ins into simpler ones, for drivers that get them wrong. */
#include "core/floats.h"
#include "passes/passes.h"

static Id decorate_like(Module *m, Id inst, Id step) {
    inherit_decorations(m, inst, step, FLAG_RELAXED | FLAG_NO_CONTRACTION);
    return step;
}

static Id call(Module *m, Id inst, uint32_t function, Operands arguments) {
    return decorate_like(m, inst, emit_glsl(m, inst, function, type_of(m, inst), arguments));
}

static Id compute(Module *m, Id inst, uint32_t op, Id a, Id b) {
    return decorate_like(m, inst, emit(m, inst, op, type_of(m, inst), OPERANDS(a, b)));
}

static Id number(Module *m, Id inst, double value) {
    return make_float(m, type_of(m, inst), value);
}

/* tanh(x) = (exp(2x) - 1) / (exp(2x) + 1). Past the limit tanh rounds to 1, and soon after that
 * exp overflows and the quotient would be NaN. */
static void lower_tanh(Module *m, Id inst, Id x) {
    uint32_t width = shape_of(m, inst).width;
    double limit = width == 16 || has_flag(m, inst, FLAG_RELAXED) ? 4.75 : 10;
    Id low = number(m, inst, -limit), high = number(m, inst, limit), one = number(m, inst, 1);
    Id bounded = call(m, inst, GLSLstd450FClamp, OPERANDS(x, low, high));
    Id power =
        call(m, inst, GLSLstd450Exp, OPERANDS(compute(m, inst, SpvOpFAdd, bounded, bounded)));
    Id difference = compute(m, inst, SpvOpFSub, power, one);
    Id sum = compute(m, inst, SpvOpFAdd, power, one);
    rewrite(m, inst, SpvOpFDiv, OPERANDS(difference, sum));
}

static bool lower(Module *m, Id inst) {
    Id x = operand(m, inst, 2);
    switch (glsl_function(m, inst)) {
    case GLSLstd450InverseSqrt: {
        Id root = call(m, inst, GLSLstd450Sqrt, OPERANDS(x));
        rewrite(m, inst, SpvOpFDiv, OPERANDS(number(m, inst, 1), root));
        return true;
    }
    case GLSLstd450Tan: {
        Id sine = call(m, inst, GLSLstd450Sin, OPERANDS(x));
        rewrite(m, inst, SpvOpFDiv, OPERANDS(sine, call(m, inst, GLSLstd450Cos, OPERANDS(x))));
        return true;
    }
    case GLSLstd450Tanh:
        lower_tanh(m, inst, x);
        return true;
    default:
        return false;
    }
}

bool lower_math(Module *m, Function *function) {
    if (!is_enabled(m, PASS_LOWER_MATH))
        return false;
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label)
            if (opcode(m, inst) == SpvOpExtInst && operand_count(m, inst) == 3 &&
                shape_of(m, inst).kind == KIND_FLOAT && lower(m, inst))
                record_fired(m, PASS_LOWER_MATH);
    return false;
}
