#include "core/types.h"

#include "core/table.h"

enum {
    MAX_SCALARS = 1 << 20,
    SCALARS_IF_UNKNOWN = 1 << 10
};

enum {
    /* A whole has these if any part does. */
    FLAGS_OF_ANY_PART = FLAG_VOLATILE | FLAG_INVARIANT | FLAG_PER_SAMPLE | FLAG_BUFFER_BLOCK |
                        FLAG_BLOCK | FLAG_HAS_ARRAY | FLAG_STORAGE_ONLY,
    FLAGS_OF_ALL_PARTS = FLAG_PLAIN | FLAG_STORABLE,
};

static Shape find_shape(const Module *m, Id type) {
    uint32_t lanes = 1;
    if (opcode(m, type) == SpvOpTypeVector) {
        lanes = literal(m, type, 1);
        type = operand(m, type, 0);
        if (lanes < 2 || lanes > MAX_LANES)
            return (Shape){0};
    }
    if (opcode(m, type) == SpvOpTypeBool)
        return (Shape){type, KIND_BOOL, 1, (uint8_t)lanes, false};
    uint32_t width = literal(m, type, 0);
    if (width != 32 && width != 16 && width != 64 && width != 8)
        return (Shape){0};
    if (opcode(m, type) == SpvOpTypeInt)
        return (Shape){type, KIND_INT, (uint8_t)width, (uint8_t)lanes, literal(m, type, 1) != 0};
    /* A second operand names an encoding other than IEEE's. */
    if (opcode(m, type) == SpvOpTypeFloat && operand_count(m, type) == 1 && width != 8)
        return (Shape){type, KIND_FLOAT, (uint8_t)width, (uint8_t)lanes, false};
    return (Shape){0};
}

uint32_t constant_index(const Module *m, Id value) {
    Id type = type_of(m, value);
    if (!is_constant(m, value) || opcode(m, type) != SpvOpTypeInt)
        return NONE;
    /* An index is signed whatever its type says. */
    uint64_t bits = opcode(m, value) == SpvOpConstant ? literal_bits(m, value) : 0;
    uint32_t width = literal(m, type, 0);
    return bits <= low_bits((width < 32 ? width : 32) - 1) && bits < NONE ? (uint32_t)bits : NONE;
}

uint32_t member_count(const Module *m, Id type) {
    switch (opcode(m, type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return literal(m, type, 1);
    case SpvOpTypeStruct:
        return operand_count(m, type);
    case SpvOpTypeArray: {
        uint32_t length = constant_index(m, operand(m, type, 1));
        return length == NONE ? 0 : length;
    }
    default:
        return 0;
    }
}

Id member_type(const Module *m, Id type, uint32_t index) {
    switch (opcode(m, type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return operand(m, type, 0);
    case SpvOpTypeStruct:
        return operand(m, type, index);
    default:
        return 0;
    }
}

static uint32_t scalar_flags(const Module *m, Id type) {
    Shape shape = shape_of_type(m, type);
    bool has_arithmetic = shape.kind != KIND_NONE;
    if (shape.width == 8)
        has_arithmetic = m->input.has_int8;
    else if (shape.width == 16)
        has_arithmetic = shape.kind == KIND_INT ? m->input.has_int16 : m->input.has_float16;
    return has_arithmetic ? FLAGS_OF_ALL_PARTS : FLAG_STORAGE_ONLY;
}

static void classify_composite(Module *m, Id type, uint32_t parts, uint32_t repeats) {
    uint32_t any = 0, all = FLAGS_OF_ALL_PARTS;
    uint64_t scalars = 0;
    for (uint32_t i = 0; i < parts; i++) {
        Id part = operand(m, type, i);
        any |= m->rows[part].flags & FLAGS_OF_ANY_PART;
        all &= m->rows[part].flags;
        scalars += (uint64_t)scalar_count(m, part) * repeats;
    }
    set_flag(m, type, any | all);
    m->rows[type].scalars = scalars < MAX_SCALARS ? (uint32_t)scalars : MAX_SCALARS;
}

void classify_type(Module *m, Id type) {
    m->rows[type].scalars = 1;
    m->rows[type].shape = find_shape(m, type);
    switch (opcode(m, type)) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        set_flag(m, type, scalar_flags(m, type));
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        classify_composite(m, type, 1, member_count(m, type));
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        classify_composite(m, type, 1,
                           member_count(m, type) ? member_count(m, type) : SCALARS_IF_UNKNOWN);
        set_flag(m, type, FLAG_HAS_ARRAY);
        if (opcode(m, type) == SpvOpTypeRuntimeArray)
            m->rows[type].flags &= ~(uint32_t)FLAGS_OF_ALL_PARTS;
        break;
    case SpvOpTypeStruct:
        classify_composite(m, type, operand_count(m, type), 1);
        break;
    case SpvOpTypePointer:
        set_flag(m, type,
                 m->rows[operand(m, type, 1)].flags &
                     (FLAG_VOLATILE | FLAG_INVARIANT | FLAG_PER_SAMPLE | FLAG_BUFFER_BLOCK));
        if (literal(m, type, 0) == SpvStorageClassPhysicalStorageBuffer)
            set_flag(m, type, FLAG_STORABLE);
        break;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
        set_flag(m, type, FLAG_HANDLE);
        break;
    default:
        break;
    }
}

Id declare(Module *m, uint32_t opcode, Id type, Operands operands) {
    Id *slot =
        table_slot(m, &m->memory.lasting, &m->declarations, (Contents){opcode, type, operands});
    if (!*slot) {
        *slot = make(m, opcode, type, operands);
        insert_before(m, m->declare_before, *slot);
        if (!type)
            classify_type(m, *slot);
        else if (opcode != SpvOpUndef)
            set_flag(m, *slot, FLAG_CONSTANT);
        m->input.has_negative_constants |= is_negative_constant(m, *slot);
    }
    return *slot;
}

Id pointer_type(Module *m, uint32_t storage, Id pointee) {
    return declare(m, SpvOpTypePointer, 0, OPERANDS(storage, pointee));
}

Id bool_type(Module *m, uint32_t lanes) {
    Id scalar = declare(m, SpvOpTypeBool, 0, NO_OPERANDS);
    return lanes > 1 ? declare(m, SpvOpTypeVector, 0, OPERANDS(scalar, lanes)) : scalar;
}
