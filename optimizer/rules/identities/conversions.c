/* Operations that undo each other. */
#include "rules/rules.h"

Id simplify_bitcast(Module *m, Id inst) {
    Id x = operand(m, inst, 0);
    if (type_of(m, x) == type_of(m, inst))
        return x;
    if (!is_op(m, x, SpvOpBitcast))
        return 0;
    /* Pointers are cast only to and from some types, and a relaxed value has no exact bits. */
    Id source = operand(m, x, 0);
    Shape from = shape_of(m, source), to = shape_of(m, inst);
    if (!from.lanes || !to.lanes || has_flag(m, x, FLAG_RELAXED))
        return 0;
    return same_bits_as(m, inst, source);
}

Id simplify_resize(Module *m, Id inst) {
    Id x = operand(m, inst, 0);
    /* Narrowing a widened integer back gives the integer. */
    if (!is_op(m, x, SpvOpUConvert) && !is_op(m, x, SpvOpSConvert))
        return 0;
    Id source = operand(m, x, 0);
    uint32_t width = shape_of(m, source).width;
    if (!width || width != shape_of(m, inst).width || width > shape_of(m, x).width)
        return 0;
    return same_bits_as(m, inst, source);
}

/* - -x = x, unless negating must flush a denormal; and likewise for a transpose */
Id simplify_float_involution(Module *m, Id inst) {
    Id x = operand(m, inst, 0);
    if (!is_op(m, x, opcode(m, inst)) || m->input.has_float_controls)
        return 0;
    return type_of(m, operand(m, x, 0)) == type_of(m, inst) ? operand(m, x, 0) : 0;
}

Id copied_value(Module *m, Id inst) {
    Id value = operand(m, inst, 0);
    /* A variable cannot carry NonUniform. */
    bool loses_decoration =
        has_flag(m, inst, FLAG_NON_UNIFORM) && opcode(m, value) == SpvOpVariable;
    if (type_has_flag(m, value, FLAG_HANDLE))
        function_holding(m, inst)->handles_may_have_strayed = true;
    return loses_decoration ? 0 : value;
}
