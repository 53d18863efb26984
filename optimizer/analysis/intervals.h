/* What is known of an integer: bounds in both orders, and single bits. A boolean is one bit wide.
 * Every function answers with a range that holds all that the true result can be; where SPIR-V
 * leaves a result undefined, that is anything. */
#ifndef HONE_INTERVALS_H
#define HONE_INTERVALS_H

#include "analysis/arithmetic.h"

typedef enum Signedness {
    UNSIGNED,
    SIGNED
} Signedness;

/* Inclusive. Signed bounds have their top bit flipped, so that they compare as unsigned ones do. */
typedef struct Interval {
    uint64_t low, high;
} Interval;

typedef struct Range {
    Interval in[2];       /* by Signedness */
    uint64_t zeros, ones; /* the bits that are sure to be so */
    uint32_t width;
} Range;

typedef enum Relation {
    EQUAL,
    UNEQUAL,
    BELOW,
    AT_MOST
} Relation;

typedef struct Ordering {
    Relation relation;
    Signedness order;
} Ordering;

static inline uint64_t bias_of(uint32_t width, Signedness order) {
    return (uint64_t)order << (width - 1) % 64;
}

static inline Range any_value(uint32_t width) {
    return (Range){{{0, low_bits(width)}, {0, low_bits(width)}}, 0, 0, width};
}

static inline Range exactly(uint32_t width, uint64_t bits) {
    uint64_t x = bits & low_bits(width), biased = x ^ bias_of(width, SIGNED);
    return (Range){{{x, x}, {biased, biased}}, ~x & low_bits(width), x, width};
}

static inline bool is_single(const Range *r) {
    return r->in[UNSIGNED].low == r->in[UNSIGNED].high;
}

static inline bool is_natural(const Range *r) {
    return r->in[UNSIGNED].high < bias_of(r->width, SIGNED);
}

static inline int64_t least_signed(const Range *r) {
    return sign_extend(r->in[SIGNED].low ^ bias_of(r->width, SIGNED), r->width);
}

static inline int64_t greatest_signed(const Range *r) {
    return sign_extend(r->in[SIGNED].high ^ bias_of(r->width, SIGNED), r->width);
}

/* What both say. If they contradict each other the code cannot run, and `a` will do. */
INTERNAL Range both(const Range *a, const Range *b);
INTERNAL Range either(const Range *a, const Range *b);
INTERNAL Range within(const Range *r, Signedness order, uint64_t low, uint64_t high);

/* `r`, given that it stands in this ordering to `other`, on the left or on the right. */
INTERNAL Range given(const Range *r, Ordering ordering, bool is_left, const Range *other);

/* Whether `a` stands so to `b`, whichever values they have. */
INTERNAL bool always(const Range *a, Ordering ordering, const Range *b);

/* How many arguments range_of_operation reads; 0 if it knows nothing of the operation. */
INTERNAL uint32_t ranged_arguments(uint32_t code);
INTERNAL Range range_of_operation(uint32_t code, uint32_t width, const Range *arguments);

#endif
