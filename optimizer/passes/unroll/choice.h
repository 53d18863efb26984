#ifndef HONE_UNROLL_CHOICE_H
#define HONE_UNROLL_CHOICE_H

#include "analysis/locals.h"

/* Arrays by a header's position. No chosen loop lies in another. */
typedef struct LoopChoice {
    const bool *is_chosen; /* NULL if no loop is */
    const uint32_t *trips;
} LoopChoice;

/* Charges the budget for what it chooses. */
INTERNAL LoopChoice choose_loops_to_unroll(Module *m, Function *function, const Locals *locals);

#endif
