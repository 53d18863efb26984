#include "analysis/rounding.h"

#include "core/calls.h"
#include "core/constants.h"
#include "core/floats.h"
#include "core/types.h"

#include <math.h>

/* These give an operand, an integer or an operand's other sign, however they are compiled. */
static bool is_exact_function(uint32_t function) {
    return (function >= GLSLstd450Round && function <= GLSLstd450Ceil) ||
           (function >= GLSLstd450FMin && function <= GLSLstd450SClamp) ||
           (function >= GLSLstd450NMin && function <= GLSLstd450NClamp) ||
           function == GLSLstd450Step;
}

static bool is_one_operation(uint32_t op) {
    return op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpVectorTimesScalar;
}

static bool is_several_operations(uint32_t op) {
    return op == SpvOpFDiv || op == SpvOpFRem || op == SpvOpFMod || op == SpvOpFConvert ||
           (op >= SpvOpMatrixTimesScalar && op <= SpvOpDot) || op == OP_FMA ||
           op == SpvOpGroupNonUniformFAdd || op == SpvOpGroupNonUniformFMul;
}

static bool packs_floats(uint32_t function) {
    return function >= GLSLstd450PackSnorm4x8 && function <= GLSLstd450PackHalf2x16;
}

static bool has_exact_reciprocal(const Module *m, Id value) {
    Lanes lanes;
    int exponent;
    return read_lanes(m, value, &lanes) && is_splat_of(m, value, lanes.bits[0]) &&
           frexp(float_value(lanes.bits[0], lanes.shape.width), &exponent) == 0.5;
}

bool rounds_freely(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst), function = glsl_function(m, inst);
    if (function)
        return packs_floats(function) ||
               (shape_of(m, inst).kind != KIND_INT && !is_exact_function(function));
    if (!is_one_operation(op) && !is_several_operations(op))
        return false;
    /* float(n) * 0.1 has nothing to be regrouped with, unless its user rounds too. */
    if ((is_one_operation(op) ||
         (op == SpvOpFDiv && has_exact_reciprocal(m, operand(m, inst, 1)))) &&
        is_integer_conversion(m, operand(m, inst, 0)) && is_constant(m, operand(m, inst, 1)))
        return false;
    return !is_one_operation(op) || !has_flag(m, inst, FLAG_NO_CONTRACTION);
}

uint32_t count_free_floats(Module *m) {
    uint32_t count = 0;
    for_each_function (m, function, CALLERS_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                count += rounds_freely(m, inst);
    return count;
}
