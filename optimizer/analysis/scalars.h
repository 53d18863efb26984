/* One lane of a value, seen through whatever only moves or renames its bits. The analyses of
 * integers work on these, so that vectors and signedness need no cases of their own. */
#ifndef HONE_SCALARS_H
#define HONE_SCALARS_H

#include "analysis/arithmetic.h"

typedef struct Scalar {
    Id value;
    uint32_t lane;
} Scalar;

static inline bool may_be_move(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    return op == SpvOpBitcast || (op >= SpvOpVectorShuffle && op <= SpvOpCompositeInsert);
}

INTERNAL Scalar source_of_move(const Module *m, Scalar s);

static inline Scalar scalar_of(const Module *m, Id value, uint32_t lane) {
    Scalar s = {value, lane && vector_length(m, type_of(m, value)) ? lane : 0};
    return may_be_move(m, value) ? source_of_move(m, s) : s;
}

static inline bool is_same_scalar(Scalar a, Scalar b) {
    return a.value == b.value && a.lane == b.lane;
}

/* An opcode or GLSL(...); OpNop if a decoration could change what that computes. */
static inline uint32_t operation_of(const Module *m, Scalar s) {
    return has_flag(m, s.value, FLAG_RELAXED | FLAG_OTHER_DECORATION) ? SpvOpNop
                                                                      : code_of(m, s.value);
}

/* The same lane of an operand, for an operation that works lane by lane, or a phi. */
static inline Scalar argument_of(const Module *m, Scalar s, uint32_t index) {
    uint32_t first = opcode(m, s.value) == SpvOpExtInst ? 2 : 0;
    return scalar_of(m, operand(m, s.value, first + index), s.lane);
}

static inline uint32_t width_of(const Module *m, Scalar s) {
    uint32_t width = shape_of(m, s.value).width;
    return width ? width : 64;
}

INTERNAL bool read_scalar(const Module *m, Scalar s, uint64_t *bits);

/* Splits `s` into a scalar, which it returns, plus a constant. */
INTERNAL Scalar without_offset(const Module *m, Scalar s, uint64_t *offset);

#endif
