/* For tests that call the optimizer's own functions. */
#ifndef TESTS_OPTIMIZER_INSIDES_H
#define TESTS_OPTIMIZER_INSIDES_H

#include "library.h"

#undef fail /* cmocka has one too */
#include "passes/passes.h"

typedef struct Visit {
    HoneResult result;
    char reason[160];
} Visit;

/* Reads assembly, and calls `visit` with the module and its first function. */
Visit visit_function(const char *assembly, void (*visit)(Module *, Function *, const void *),
                     const void *context);

/* The function's first instruction with this opcode. */
Id first_with_opcode(Module *m, Function *function, uint32_t op);

#endif
