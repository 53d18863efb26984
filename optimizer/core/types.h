/* Questions about types, and about the literals that give their lengths. Asked of the wrong kind of
 * type, each answers 0. */
#ifndef HONE_TYPES_H
#define HONE_TYPES_H

#include "core/rows.h"

enum {
    MAX_LANES = 4
};

static inline Shape shape_of_type(const Module *m, Id type) {
    return m->rows[type].shape;
}

static inline Shape shape_of(const Module *m, Id value) {
    return shape_of_type(m, type_of(m, value));
}

static inline uint32_t vector_length(const Module *m, Id type) {
    return opcode(m, type) == SpvOpTypeVector ? literal(m, type, 1) : 0;
}

static inline bool type_has_flag(const Module *m, Id value, uint32_t flags) {
    return has_flag(m, type_of(m, value), flags);
}

static inline Id pointee_type(const Module *m, Id pointer) {
    Id type = type_of(m, pointer);
    return opcode(m, type) == SpvOpTypePointer ? operand(m, type, 1) : 0;
}

static inline bool is_untyped_pointer(const Module *m, Id value) {
    return opcode(m, type_of(m, value)) == OP_TYPE_UNTYPED_POINTER;
}

/* NONE for anything but a pointer. */
static inline uint32_t storage_class(const Module *m, Id pointer) {
    Id type = type_of(m, pointer);
    bool is_pointer = opcode(m, type) == SpvOpTypePointer || is_untyped_pointer(m, pointer);
    return is_pointer ? literal(m, type, 0) : NONE;
}

static inline uint64_t low_bits(uint32_t width) {
    return width < 64 ? ((uint64_t)1 << width) - 1 : UINT64_MAX;
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)(((bits & low_bits(width)) ^ sign) - sign);
}

static inline bool is_constant(const Module *m, Id value) {
    return has_flag(m, value, FLAG_CONSTANT);
}

/* The number in an OpConstant or OpSpecConstant, with any sign extension. */
static inline uint64_t literal_bits(const Module *m, Id inst) {
    return literal(m, inst, 0) | (uint64_t)literal(m, inst, 1) << 32;
}

static inline bool is_negative_constant(const Module *m, Id value) {
    Id type = type_of(m, value);
    /* The last word of a signed literal is sign-extended. */
    return opcode(m, value) == SpvOpConstant && opcode(m, type) == SpvOpTypeInt &&
           literal(m, type, 1) && literal(m, value, operand_count(m, value) - 1) >> 31;
}

/* A scalar integer constant as an index; NONE if it is not one, is negative or is too large. */
INTERNAL uint32_t constant_index(const Module *m, Id value);

/* Of a vector, matrix, array or struct; 0 if the length is not known yet. */
INTERNAL uint32_t member_count(const Module *m, Id type);

/* The index is checked only against a struct. */
INTERNAL Id member_type(const Module *m, Id type, uint32_t index);

/* How many scalars a value holds, up to a cap; an array of unknown length counts as large. */
static inline uint32_t scalar_count(const Module *m, Id type) {
    return has_trait(m, type, TRAIT_TYPE) ? m->rows[type].scalars : 0;
}

/* Sets a type's flags, shape and scalar count from those of its parts. */
INTERNAL void classify_type(Module *m, Id type);

/* Finds or declares a type or constant. */
INTERNAL Id declare(Module *m, uint32_t opcode, Id type, Operands operands);

INTERNAL Id pointer_type(Module *m, uint32_t storage, Id pointee);

/* A boolean, or a vector of them. */
INTERNAL Id bool_type(Module *m, uint32_t lanes);

#endif
