/* Reading and making constants. A specialization constant is not one until it is baked. */
#ifndef HONE_CONSTANTS_H
#define HONE_CONSTANTS_H

#include "core/edit.h"

/* A scalar or vector constant: each lane's bits, zero-extended. A scalar fills every lane. */
typedef struct Lanes {
    Shape shape;
    uint64_t bits[MAX_LANES];
} Lanes;

INTERNAL bool read_lanes(const Module *m, Id value, Lanes *lanes);

/* One lane of a constant, zero-extended. */
INTERNAL uint64_t lane_bits(const Module *m, Id constant, uint32_t lane);

/* The same value, or scalar or vector constants that differ at most in signedness or in form. */
INTERNAL bool have_same_bits(const Module *m, Id a, Id b);

/* Whether every lane has these bits, cut to the lane's width. */
INTERNAL bool is_splat_of(const Module *m, Id value, uint64_t bits);

/* The member of a composite constant or of an OpUndef, or 0. */
INTERNAL Id constant_member(Module *m, Id composite, uint32_t index);

/* `type` must have a shape. Bits past its width are ignored. */
INTERNAL Id make_constant(Module *m, Id type, const uint64_t bits[MAX_LANES]);
INTERNAL Id make_splat(Module *m, Id type, uint64_t bits);

/* Makes `inst` a scalar constant of its own type. */
INTERNAL void rewrite_as_constant(Module *m, Id inst, uint64_t bits);

INTERNAL Id make_uint(Module *m, uint32_t value);
INTERNAL Id make_bool(Module *m, bool value);
INTERNAL Id make_undef(Module *m, Id type);

#endif
