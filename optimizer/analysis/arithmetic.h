/* What an operation gives for one lane, where every device would agree. */
#ifndef HONE_ARITHMETIC_H
#define HONE_ARITHMETIC_H

#include "core/constants.h"

/* Core opcodes and GLSL.std.450 functions share one numbering. */
#define GLSL(name) (0x10000 + GLSLstd450##name)

static inline uint32_t code_of(const Module *m, Id inst) {
    uint32_t function = glsl_function(m, inst);
    return function && function < GLSLstd450Count ? GLSL(Bad) + function : opcode(m, inst);
}

typedef struct LaneOperation {
    uint32_t code;
    uint32_t width, result_width; /* `width` is the first argument's */
    uint64_t a, b, c, d;
    bool may_approximate;
} LaneOperation;

static inline bool answer(uint64_t *result, uint64_t value) {
    *result = value;
    return true;
}

INTERNAL bool evaluate_integer(const LaneOperation *op, uint64_t *result);
INTERNAL bool evaluate_float(const LaneOperation *op, uint64_t *result);

/* The second member of a carry or of an extended multiplication. */
INTERNAL uint64_t evaluate_overflow(const LaneOperation *op);

#endif
