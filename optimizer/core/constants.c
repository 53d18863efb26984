#include "core/constants.h"

uint64_t lane_bits(const Module *m, Id constant, uint32_t lane) {
    Id scalar = constant;
    if (opcode(m, constant) == SpvOpConstantComposite)
        scalar = operand(m, constant, lane);
    else if (opcode(m, constant) == OP_CONSTANT_REPLICATE)
        scalar = operand(m, constant, 0);
    uint64_t bits = opcode(m, scalar) == SpvOpConstant ? literal_bits(m, scalar)
                                                       : opcode(m, scalar) == SpvOpConstantTrue;
    return bits & low_bits(shape_of(m, constant).width);
}

bool read_lanes(const Module *m, Id value, Lanes *lanes) {
    if (!is_constant(m, value))
        return false;
    lanes->shape = shape_of(m, value);
    for (uint32_t i = 0; i < MAX_LANES; i++)
        lanes->bits[i] = lane_bits(m, value, i);
    return lanes->shape.kind != KIND_NONE;
}

bool have_same_bits(const Module *m, Id a, Id b) {
    Lanes x, y;
    return a == b ||
           (read_lanes(m, a, &x) && read_lanes(m, b, &y) && x.shape.kind == y.shape.kind &&
            x.shape.width == y.shape.width && x.shape.lanes == y.shape.lanes &&
            !memcmp(x.bits, y.bits, x.shape.lanes * sizeof *x.bits));
}

bool is_splat_of(const Module *m, Id value, uint64_t bits) {
    /* Most questions are settled by a scalar's first byte. */
    if (!is_constant(m, value) ||
        (opcode(m, value) == SpvOpConstant && (uint8_t)(literal(m, value, 0) ^ bits)))
        return false;
    Lanes lanes;
    if (!read_lanes(m, value, &lanes))
        return false;
    for (uint32_t i = 0; i < lanes.shape.lanes; i++)
        if (lanes.bits[i] != (bits & low_bits(lanes.shape.width)))
            return false;
    return true;
}

Id make_undef(Module *m, Id type) {
    if (!type)
        malformed(m, "a value has no type");
    return declare(m, SpvOpUndef, type, NO_OPERANDS);
}

Id constant_member(Module *m, Id composite, uint32_t index) {
    Id type = type_of(m, composite), member = member_type(m, type, index);
    if (index >= member_count(m, type))
        return 0;
    switch (opcode(m, composite)) {
    case SpvOpConstantComposite:
        return operand(m, composite, index);
    case OP_CONSTANT_REPLICATE:
        return operand(m, composite, 0);
    case SpvOpConstantNull:
        if (shape_of_type(m, member).kind != KIND_NONE)
            return make_splat(m, member, 0);
        return has_flag(m, member, FLAG_PLAIN) ? declare(m, SpvOpConstantNull, member, NO_OPERANDS)
                                               : 0;
    case SpvOpUndef:
        return make_undef(m, member);
    default:
        return 0;
    }
}

typedef struct ScalarForm {
    uint32_t opcode, words[2], count;
} ScalarForm;

static ScalarForm scalar_form(Shape shape, uint64_t bits) {
    if (shape.kind == KIND_BOOL)
        return (ScalarForm){.opcode = bits & 1 ? SpvOpConstantTrue : SpvOpConstantFalse};
    bits =
        shape.is_signed ? (uint64_t)sign_extend(bits, shape.width) : bits & low_bits(shape.width);
    return (ScalarForm){
        SpvOpConstant, {(uint32_t)bits, (uint32_t)(bits >> 32)}, shape.width == 64 ? 2 : 1};
}

void rewrite_as_constant(Module *m, Id inst, uint64_t bits) {
    ScalarForm form = scalar_form(shape_of(m, inst), bits);
    rewrite(m, inst, form.opcode, (Operands){form.words, form.count});
}

Id make_constant(Module *m, Id type, const uint64_t bits[MAX_LANES]) {
    Shape shape = shape_of_type(m, type);
    if (shape.kind == KIND_NONE)
        malformed(m, "an operation has the wrong type");
    Id scalars[MAX_LANES] = {0};
    for (uint32_t i = 0; i < shape.lanes; i++) {
        ScalarForm form = scalar_form(shape, bits[i]);
        scalars[i] = declare(m, form.opcode, shape.scalar, (Operands){form.words, form.count});
    }
    if (shape.lanes == 1)
        return scalars[0];
    return declare(m, SpvOpConstantComposite, type, (Operands){scalars, shape.lanes});
}

Id make_splat(Module *m, Id type, uint64_t bits) {
    return make_constant(m, type, (uint64_t[MAX_LANES]){bits, bits, bits, bits});
}

Id make_uint(Module *m, uint32_t value) {
    return make_splat(m, declare(m, SpvOpTypeInt, 0, OPERANDS(32, 0)), value);
}

Id make_bool(Module *m, bool value) {
    return make_splat(m, bool_type(m, 1), value);
}
