/* WebGPU's compilers divide by 1 where SPIR-V's division would be undefined:
 *
 *     n / (d == 0 || (n == MIN && d == -1) ? 1 : d) */
#ifndef HONE_DIVISIONS_H
#define HONE_DIVISIONS_H

#include "analysis/scalars.h"

typedef struct Divisor {
    Scalar value; /* d, without any of the tests */
    bool is_safe; /* for every n */
} Divisor;

/* Of a division or remainder of scalars. */
INTERNAL Divisor divisor_of(const Module *m, Id division);

static inline bool is_signed_division(uint32_t op) {
    return op != SpvOpUDiv && op != SpvOpUMod;
}

#endif
