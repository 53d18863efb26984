/* Questions about types. Asked of the wrong kind of type, each answers 0. */
#ifndef HONE_TYPES_H
#define HONE_TYPES_H

#include "core/edit.h"

enum {
    MAX_LANES = 4
};

typedef enum ScalarKind {
    KIND_NONE,
    KIND_BOOL,
    KIND_INT,
    KIND_FLOAT
} ScalarKind;

/* A scalar, or a vector of up to MAX_LANES. Other types have KIND_NONE and no lanes. */
typedef struct Shape {
    Id scalar;
    uint8_t kind, width, lanes;
    bool is_signed;
} Shape;

Shape shape_of_type(const Module *m, Id type);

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

/* Of a vector, matrix, array or struct; 0 if the length is not known yet. */
uint32_t member_count(const Module *m, Id type);

/* The index is checked only against a struct. */
Id member_type(const Module *m, Id type, uint32_t index);

/* How many scalars a value holds, up to a cap; an array of unknown length counts as large. */
static inline uint32_t scalar_count(const Module *m, Id type) {
    return has_trait(m, type, TRAIT_TYPE) ? m->rows[type].scalars : 0;
}

/* Sets a type's flags and scalar count from those of its parts. */
void classify_type(Module *m, Id type);

/* Finds or declares a type or constant. */
Id declare(Module *m, uint32_t opcode, Id type, Operands operands);

Id pointer_type(Module *m, uint32_t storage, Id pointee);

/* A boolean, or a vector of them. */
Id bool_type(Module *m, uint32_t lanes);

#endif
