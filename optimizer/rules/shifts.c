/* A count of the width or more gives an undefined result, which is left to the device. */
#include "rules/rules.h"

static bool read_counts(const Module *m, Id shift, Lanes *counts) {
    if (!read_lanes(m, operand(m, shift, 1), counts))
        return false;
    for (uint32_t i = 0; i < counts->shape.lanes; i++)
        if (counts->bits[i] >= shape_of(m, shift).width)
            return false;
    return true;
}

/* (x << a) << b = x << (a + b), and likewise to the right */
static Id merge_shifts(Module *m, Id inst, Lanes counts) {
    Id inner = operand(m, inst, 0);
    Lanes earlier;
    if (!is_op(m, inner, opcode(m, inst)) || !may_absorb(m, inst, inner) ||
        !read_counts(m, inner, &earlier))
        return 0;
    uint32_t width = shape_of(m, inst).width, emptied = 0;
    for (uint32_t i = 0; i < counts.shape.lanes; i++) {
        counts.bits[i] += earlier.bits[i];
        if (counts.bits[i] >= width) {
            counts.bits[i] = width - 1;
            emptied += opcode(m, inst) != SpvOpShiftRightArithmetic;
        }
    }
    if (emptied)
        return emptied == counts.shape.lanes ? splat_result(m, inst, 0) : 0;
    Id sum = make_constant(m, type_of(m, operand(m, inst, 1)), counts.bits);
    return rewrite(m, inst, opcode(m, inst), OPERANDS(operand(m, inner, 0), sum));
}

Id simplify_shift(Module *m, Id inst) {
    Lanes counts;
    if (!read_counts(m, inst, &counts))
        return 0;
    /* x << 0 = x */
    if (is_splat_of(m, operand(m, inst, 1), 0))
        return same_bits_as(m, inst, operand(m, inst, 0));
    return merge_shifts(m, inst, counts);
}
