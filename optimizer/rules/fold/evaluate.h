/* Computes an operation on constants, where every device would give the same answer. */
#ifndef HONE_EVALUATE_H
#define HONE_EVALUATE_H

#include "core/constants.h"

enum {
    MAX_ARGUMENTS = 4
};

/* Core opcodes and GLSL.std.450 functions share one numbering. */
#define GLSL(name) (0x10000 + GLSLstd450##name)

typedef struct Operation {
    uint32_t code; /* an opcode, or GLSL(...) */
    Id type;
    uint32_t count;
    Id arguments[MAX_ARGUMENTS];
    bool may_approximate; /* level fast: devices need not agree */
} Operation;

static inline uint32_t code_of(const Module *m, Id inst) {
    uint32_t function = glsl_function(m, inst);
    return function && function < GLSLstd450Count ? GLSL(Bad) + function : opcode(m, inst);
}

/* Fails unless the instruction is pure and its operands are a few ids. */
INTERNAL bool describe_operation(const Module *m, Id inst, Operation *operation);

/* The constant result, or 0. */
INTERNAL Id evaluate(Module *m, const Operation *operation);

INTERNAL Id fold_constants(Module *m, Id inst);

/* One lane of an operation, for the two files that know the arithmetic. */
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
