/* Computes an operation on constants, where every device would give the same answer. */
#ifndef HONE_FOLD_H
#define HONE_FOLD_H

#include "analysis/arithmetic.h"

enum {
    MAX_ARGUMENTS = 4
};

typedef struct Operation {
    uint32_t code; /* an opcode, or GLSL(...) */
    Id type;
    uint32_t count;
    Id arguments[MAX_ARGUMENTS];
    bool may_approximate; /* level fast: devices need not agree */
} Operation;

/* Fails unless the instruction is pure and its operands are a few ids. */
INTERNAL bool describe_operation(const Module *m, Id inst, Operation *operation);

/* The constant result, or 0. */
INTERNAL Id evaluate(Module *m, const Operation *operation);

INTERNAL Id fold_constants(Module *m, Id inst);

#endif
