#include "analysis/divisions.h"

static bool has_bits(const Module *m, Scalar s, uint64_t wanted) {
    uint64_t bits;
    return read_scalar(m, s, &bits) && bits == (wanted & low_bits(width_of(m, s)));
}

static bool tests_for(const Module *m, Scalar test, Scalar value, uint64_t bits) {
    for (uint32_t side = 0; side < 2 && operation_of(m, test) == SpvOpIEqual; side++)
        if (is_same_scalar(argument_of(m, test, side), value) &&
            has_bits(m, argument_of(m, test, !side), bits))
            return true;
    return false;
}

static bool tests_for_overflow(const Module *m, Scalar test, Id division, Scalar divisor) {
    Scalar dividend = scalar_of(m, operand(m, division, 0), 0);
    uint64_t least = (uint64_t)1 << (width_of(m, dividend) - 1);
    for (uint32_t side = 0; side < 2 && operation_of(m, test) == SpvOpLogicalAnd; side++)
        if (tests_for(m, argument_of(m, test, side), dividend, least) &&
            tests_for(m, argument_of(m, test, !side), divisor, UINT64_MAX))
            return is_signed_division(opcode(m, division));
    return false;
}

Divisor divisor_of(const Module *m, Id division) {
    bool is_signed = is_signed_division(opcode(m, division));
    Scalar whole = scalar_of(m, operand(m, division, 1), 0);
    if (is_constant(m, whole.value))
        return (Divisor){whole,
                         !has_bits(m, whole, 0) && !(is_signed && has_bits(m, whole, UINT64_MAX))};
    if (operation_of(m, whole) != SpvOpSelect || !has_bits(m, argument_of(m, whole, 1), 1))
        return (Divisor){whole, false};
    Scalar test = argument_of(m, whole, 0), value = argument_of(m, whole, 2);
    if (tests_for(m, test, value, 0))
        return (Divisor){value, !is_signed};
    if (tests_for_overflow(m, test, division, value))
        return (Divisor){value, false};
    for (uint32_t side = 0; side < 2 && operation_of(m, test) == SpvOpLogicalOr; side++)
        if (tests_for(m, argument_of(m, test, side), value, 0) &&
            tests_for_overflow(m, argument_of(m, test, !side), division, value))
            return (Divisor){value, true};
    return (Divisor){whole, false};
}
