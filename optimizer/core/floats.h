/* IEEE floats of 16, 32 and 64 bits, as bit patterns. */
#ifndef HONE_FLOATS_H
#define HONE_FLOATS_H

#include "core/module.h"

/* Call before any float arithmetic: the host may have changed the rounding mode, unmasked traps or
 * turned on flush-to-zero. hone_optimize puts the host's environment back. */
INTERNAL void use_default_float_environment(Module *m);

static inline uint64_t sign_bit(uint32_t width) {
    return (uint64_t)1 << (width - 1);
}

/* Zero or normal: devices differ in what they do with denormals, infinities and NaNs. */
INTERNAL bool is_ordinary_float(uint64_t bits, uint32_t width);
INTERNAL bool is_infinite_float(uint64_t bits, uint32_t width);

INTERNAL double float_value(uint64_t bits, uint32_t width);

/* Rounds to nearest, ties to even. */
INTERNAL uint64_t float_bits(double value, uint32_t width);

INTERNAL Id make_float(Module *m, Id type, double value);
INTERNAL bool is_float_splat_of(Module *m, Id value, double expected);

#endif
