/* Reading and making constants. A specialization constant is not one until it is baked. */
#ifndef HONE_CONSTANTS_H
#define HONE_CONSTANTS_H

#include "core/types.h"

/* A scalar or vector constant: each lane's bits, zero-extended. A scalar fills every lane. */
typedef struct Lanes {
    Shape shape;
    uint64_t bits[MAX_LANES];
} Lanes;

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

bool read_lanes(const Module *m, Id value, Lanes *lanes);

/* The same value, or scalar or vector constants that differ at most in signedness or in form. */
bool have_same_bits(const Module *m, Id a, Id b);

/* Whether every lane has these bits, cut to the lane's width. */
bool is_splat_of(const Module *m, Id value, uint64_t bits);

/* A scalar integer constant as an index; NONE if it is not one, is negative or is too large. */
uint32_t constant_index(const Module *m, Id value);

/* The member of a composite constant or of an OpUndef, or 0. */
Id constant_member(Module *m, Id composite, uint32_t index);

/* `type` must have a shape. Bits past its width are ignored. */
Id make_constant(Module *m, Id type, const uint64_t bits[MAX_LANES]);
Id make_splat(Module *m, Id type, uint64_t bits);

/* Makes `inst` a scalar constant of its own type. */
void rewrite_as_constant(Module *m, Id inst, uint64_t bits);

Id make_uint(Module *m, uint32_t value);
Id make_bool(Module *m, bool value);
Id make_undef(Module *m, Id type);

#endif
