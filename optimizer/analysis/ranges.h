/* The range of each integer and boolean of a function, and what conditions add to it at a use.
 * analysis/inference.h fills the table in. */
#ifndef HONE_RANGES_H
#define HONE_RANGES_H

#include "analysis/conditions.h"

typedef struct Ranges {
    Module *m;
    Function *function;
    const Conditions *conditions;
    Notes *places; /* per value: the flags below, and above them its first lane's place plus 1 */
    Range *lanes;
    uint64_t *rounds; /* per loop header: the most times in a row that its back edge is taken */
} Ranges;

#define UNBOUNDED UINT64_MAX

enum {
    IS_COMPARED = 1, /* some fact is about it */
    IS_UNSTABLE = 2, /* it may be another value at each use, so no fact is */
    PLACE_SHIFT = 2
};

/* NULL for a value that the function does not compute. */
static inline Range *range_in_table(const Ranges *r, Scalar s) {
    uint32_t place = note(r->places, s.value) >> PLACE_SHIFT;
    return place && s.lane < shape_of(r->m, s.value).lanes ? &r->lanes[place - 1 + s.lane] : NULL;
}

static inline bool is_stable(const Ranges *r, Scalar s) {
    return !(note(r->places, s.value) & IS_UNSTABLE) && opcode(r->m, s.value) != SpvOpUndef &&
           !has_flag(r->m, s.value, FLAG_RELAXED);
}

static inline bool is_sound(const Ranges *r, const Fact *fact) {
    return is_stable(r, fact->left) && is_stable(r, fact->right);
}

INTERNAL Range range_given(const Ranges *r, const Fact *facts, Scalar s);

/* As the range of a boolean. */
INTERNAL Range truth_of(const Ranges *r, const Fact *facts, const Fact *claim);

#endif
