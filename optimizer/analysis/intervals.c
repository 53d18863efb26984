#include "analysis/intervals.h"

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t most(uint64_t a, uint64_t b) {
    return a < b ? b : a;
}

static Interval overlap(Interval a, Interval b) {
    return (Interval){most(a.low, b.low), least(a.high, b.high)};
}

/* All the bits from the highest one down. */
static uint64_t smeared(uint64_t bits) {
    return bits ? UINT64_MAX >> (63 - last_set_bit(bits)) : 0;
}

/* The run of ones at the low end. */
static uint64_t low_run(uint64_t bits) {
    return bits & ~(bits + 1);
}

/* The unsigned bounds of the values whose top bit is `top`. Empty if low > high. */
static Interval half_of(const Range *r, uint64_t top) {
    uint64_t sign = bias_of(r->width, SIGNED), other = top ^ sign;
    Interval biased = overlap(r->in[SIGNED], (Interval){other, other + (sign - 1)});
    if (biased.low > biased.high)
        return biased;
    Interval half = overlap(r->in[UNSIGNED], (Interval){biased.low ^ sign, biased.high ^ sign});
    half = overlap(half, (Interval){r->ones, ~r->zeros & low_bits(r->width)});
    uint64_t fixed = low_run(r->zeros | r->ones);
    uint64_t up = (r->ones - half.low) & fixed, down = (half.high - r->ones) & fixed;
    if (half.low > half.high || up > half.high - half.low)
        return (Interval){1, 0};
    return (Interval){half.low + up, half.high - down};
}

/* Lets the two orders and the bits sharpen each other. Fails if no value fits them all. */
static bool sharpen(Range *r) {
    uint64_t sign = bias_of(r->width, SIGNED);
    Interval natural = half_of(r, 0), negative = half_of(r, sign);
    bool has_natural = natural.low <= natural.high, has_negative = negative.low <= negative.high;
    natural = has_natural ? natural : negative;
    negative = has_negative ? negative : natural;
    r->in[UNSIGNED] = (Interval){natural.low, negative.high};
    r->in[SIGNED] = (Interval){negative.low ^ sign, natural.high ^ sign};
    uint64_t shared = ~smeared(natural.low ^ negative.high) & low_bits(r->width);
    r->ones |= natural.low & shared;
    r->zeros |= ~natural.low & shared;
    return (has_natural || has_negative) && !(r->ones & r->zeros);
}

Range both(const Range *a, const Range *b) {
    Range r = {{overlap(a->in[0], b->in[0]), overlap(a->in[1], b->in[1])},
               a->zeros | b->zeros,
               a->ones | b->ones,
               a->width};
    return a->width == b->width && sharpen(&r) ? r : *a;
}

Range either(const Range *a, const Range *b) {
    Range r = {.zeros = a->zeros & b->zeros, .ones = a->ones & b->ones, .width = a->width};
    for (Signedness order = UNSIGNED; order <= SIGNED; order++)
        r.in[order] = (Interval){least(a->in[order].low, b->in[order].low),
                                 most(a->in[order].high, b->in[order].high)};
    return a->width == b->width ? r : any_value(a->width);
}

Range within(const Range *r, Signedness order, uint64_t low, uint64_t high) {
    if (low <= r->in[order].low && high >= r->in[order].high)
        return *r;
    Range narrowed = *r;
    narrowed.in[order] = overlap(r->in[order], (Interval){low, high});
    return sharpen(&narrowed) ? narrowed : *r;
}

static Range between(uint32_t width, Signedness order, uint64_t low, uint64_t high) {
    Range any = any_value(width);
    return within(&any, order, low, high);
}

static Range with_bits(Range r, uint64_t zeros, uint64_t ones) {
    Range bits = r;
    bits.zeros |= zeros & low_bits(r.width);
    bits.ones |= ones & low_bits(r.width);
    return (zeros | ones) && sharpen(&bits) ? bits : r;
}

Range given(const Range *r, Ordering ordering, bool is_left, const Range *other) {
    Interval bound = other->in[ordering.order];
    uint64_t gap = ordering.relation == BELOW;
    if (ordering.relation == EQUAL)
        return both(r, other);
    if (ordering.relation != UNEQUAL)
        return is_left ? within(r, ordering.order, 0, bound.high - gap)
                       : within(r, ordering.order, bound.low + gap, UINT64_MAX);
    Range rest = *r;
    for (Signedness order = UNSIGNED; order <= SIGNED && is_single(other); order++) {
        Interval own = rest.in[order];
        uint64_t excluded = other->in[order].low;
        rest = within(&rest, order, own.low + (own.low == excluded),
                      own.high - (own.high == excluded));
    }
    return rest;
}

bool always(const Range *a, Ordering ordering, const Range *b) {
    Interval x = a->in[ordering.order], y = b->in[ordering.order];
    if (ordering.relation == EQUAL)
        return is_single(a) && is_single(b) && x.low == y.low;
    if (ordering.relation != UNEQUAL)
        return x.high < y.low || (x.high == y.low && ordering.relation == AT_MOST);
    Interval plain = overlap(a->in[UNSIGNED], b->in[UNSIGNED]);
    Interval biased = overlap(a->in[SIGNED], b->in[SIGNED]);
    return plain.low > plain.high || biased.low > biased.high || a->ones & b->zeros ||
           a->zeros & b->ones;
}

/* The values from `first` on, `length` steps round the circle of wrapping arithmetic. */
typedef struct Arc {
    uint64_t first, length;
} Arc;

static Arc shortest_arc(const Range *r) {
    Signedness order =
        r->in[SIGNED].high - r->in[SIGNED].low < r->in[UNSIGNED].high - r->in[UNSIGNED].low;
    return (Arc){r->in[order].low ^ bias_of(r->width, order), r->in[order].high - r->in[order].low};
}

static Range range_of_sum(uint32_t width, const Range *a, const Range *b, bool subtracts) {
    Arc x = shortest_arc(a), y = shortest_arc(b);
    uint64_t all = low_bits(width), length = x.length + y.length;
    uint64_t first = subtracts ? x.first - y.first - y.length : x.first + y.first;
    Range r = any_value(width);
    for (Signedness order = UNSIGNED; order <= SIGNED && x.length <= all - y.length; order++) {
        uint64_t low = (first ^ bias_of(width, order)) & all;
        if (length <= all - low)
            r = within(&r, order, low, low + length);
    }
    /* Carries only travel upwards. */
    uint64_t known = low_run((a->zeros | a->ones) & (b->zeros | b->ones));
    uint64_t sum = subtracts ? a->ones - b->ones : a->ones + b->ones;
    return with_bits(r, ~sum & known, sum & known);
}

static bool is_small(const Range *r) {
    return least_signed(r) >= INT32_MIN && greatest_signed(r) <= INT32_MAX;
}

/* Any value, if the signed bounds do not fit the width. */
static Range between_signed(uint32_t width, int64_t low, int64_t high) {
    uint64_t sign = bias_of(width, SIGNED);
    if (sign_extend((uint64_t)low, width) != low || sign_extend((uint64_t)high, width) != high)
        return any_value(width);
    return between(width, SIGNED, ((uint64_t)low + sign) & low_bits(width),
                   ((uint64_t)high + sign) & low_bits(width));
}

/* A product, or a quotient by a positive number, is at its extremes in the corners. */
static Range range_of_corners(uint32_t width, const Range *a, const Range *b, bool divides) {
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (int corner = 0; corner < 4; corner++) {
        int64_t x = corner & 1 ? least_signed(a) : greatest_signed(a);
        int64_t y = corner & 2 ? least_signed(b) : greatest_signed(b);
        int64_t result = divides ? x / y : x * y;
        low = result < low ? result : low;
        high = result > high ? result : high;
    }
    return between_signed(width, low, high);
}

static Range range_of_product(uint32_t width, const Range *a, const Range *b) {
    Interval x = a->in[UNSIGNED], y = b->in[UNSIGNED];
    Range r = any_value(width);
    if (!y.high || x.high <= low_bits(width) / y.high)
        r = between(width, UNSIGNED, x.low * y.low, x.high * y.high);
    else if (is_small(a) && is_small(b))
        r = range_of_corners(width, a, b, false);
    return with_bits(r, (low_run(a->zeros) + 1) * (low_run(b->zeros) + 1) - 1, 0);
}

static Range range_of_division(uint32_t code, uint32_t width, const Range *a, const Range *b) {
    Interval x = a->in[UNSIGNED], y = b->in[UNSIGNED];
    bool is_signed = code != SpvOpUDiv && code != SpvOpUMod;
    if (!y.low || (is_signed && least_signed(b) < 1))
        return any_value(width);
    if (code == SpvOpUDiv)
        return between(width, UNSIGNED, x.low / y.high, x.high / y.low);
    if (code == SpvOpSDiv)
        return range_of_corners(width, a, b, true);
    /* Vulkan leaves the remainder of a negative number undefined. */
    if (is_signed && !is_natural(a))
        return any_value(width);
    return x.high < y.low ? *a : between(width, UNSIGNED, 0, least(x.high, y.high - 1));
}

static Range range_of_shift(uint32_t code, uint32_t width, const Range *a, const Range *count) {
    Interval x = a->in[UNSIGNED], by = count->in[UNSIGNED];
    if (by.high >= width)
        return any_value(width);
    if (code == SpvOpShiftLeftLogical) {
        Range factor = between(width, UNSIGNED, (uint64_t)1 << by.low, (uint64_t)1 << by.high);
        factor.zeros |= low_bits((uint32_t)by.low);
        Range r = range_of_product(width, a, &factor);
        return is_single(count) ? with_bits(r, a->zeros << by.low, a->ones << by.low) : r;
    }
    if (code == SpvOpShiftRightLogical || is_natural(a)) {
        Range r = between(width, UNSIGNED, x.low >> by.high, x.high >> by.low);
        return is_single(count) ? with_bits(r, a->zeros >> by.low, a->ones >> by.low) : r;
    }
    /* With the top bit flipped, an arithmetic shift is a logical one plus a constant. */
    uint64_t sign = bias_of(width, SIGNED);
    Interval biased = a->in[SIGNED];
    Interval near = {(biased.low >> by.low) + sign - (sign >> by.low),
                     (biased.high >> by.low) + sign - (sign >> by.low)};
    Interval far = {(biased.low >> by.high) + sign - (sign >> by.high),
                    (biased.high >> by.high) + sign - (sign >> by.high)};
    return between(width, SIGNED, least(near.low, far.low), most(near.high, far.high));
}

static Range range_of_extreme(const Range *a, const Range *b, Signedness order, bool is_max) {
    Range r = either(a, b);
    return is_max ? within(&r, order, most(a->in[order].low, b->in[order].low), UINT64_MAX)
                  : within(&r, order, 0, least(a->in[order].high, b->in[order].high));
}

static Range range_of_clamp(const Range *in, Signedness order) {
    if (!always(&in[1], (Ordering){AT_MOST, order}, &in[2]))
        return any_value(in->width);
    Range raised = range_of_extreme(&in[0], &in[1], order, true);
    return range_of_extreme(&raised, &in[2], order, false);
}

static Range range_of_resize(uint32_t width, const Range *a, Signedness order) {
    Range r = order ? between_signed(width, least_signed(a), greatest_signed(a)) : any_value(width);
    if (!order && a->in[UNSIGNED].high <= low_bits(width))
        r = within(&r, UNSIGNED, a->in[UNSIGNED].low, a->in[UNSIGNED].high);
    return with_bits(r, a->zeros, a->ones);
}

static Range range_of_bitwise(uint32_t code, uint32_t width, const Range *a, const Range *b) {
    Interval x = a->in[UNSIGNED], y = b->in[UNSIGNED];
    if (code == SpvOpBitwiseAnd || code == SpvOpLogicalAnd)
        return with_bits(between(width, UNSIGNED, 0, least(x.high, y.high)), a->zeros | b->zeros,
                         a->ones & b->ones);
    if (code == SpvOpBitwiseOr || code == SpvOpLogicalOr)
        return with_bits(between(width, UNSIGNED, most(x.low, y.low), UINT64_MAX),
                         a->zeros & b->zeros, a->ones | b->ones);
    return with_bits(any_value(width), (a->zeros & b->zeros) | (a->ones & b->ones),
                     (a->zeros & b->ones) | (a->ones & b->zeros));
}

uint32_t ranged_arguments(uint32_t code) {
    switch (code) {
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalNot:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpBitCount:
    case GLSL(SAbs):
        return 1;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case GLSL(UMin):
    case GLSL(SMin):
    case GLSL(UMax):
    case GLSL(SMax):
        return 2;
    case GLSL(UClamp):
    case GLSL(SClamp):
    case SpvOpBitFieldUExtract:
        return 3;
    default:
        return is_shift_or_bitwise(code) ? 2 : 0;
    }
}

Range range_of_operation(uint32_t code, uint32_t width, const Range *arguments) {
    const Range *a = arguments, *b = arguments + 1;
    Range any = any_value(width);
    if (code == SpvOpUConvert || code == SpvOpSConvert)
        return range_of_resize(width, a, code == SpvOpSConvert);
    if (code == SpvOpBitCount)
        return between(width, UNSIGNED, 0, a->width);
    if (a->width != width)
        return any;
    switch (code) {
    case SpvOpIAdd:
    case SpvOpISub:
        return range_of_sum(width, a, b, code == SpvOpISub);
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalNot: {
        Range minuend = exactly(width, code == SpvOpSNegate ? 0 : UINT64_MAX);
        return range_of_sum(width, &minuend, a, true);
    }
    case SpvOpIMul:
        return range_of_product(width, a, b);
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
        return range_of_division(code, width, a, b);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return range_of_shift(code, width, a, b);
    case GLSL(UMin):
    case GLSL(SMin):
    case GLSL(UMax):
    case GLSL(SMax):
        return range_of_extreme(a, b, code == GLSL(SMin) || code == GLSL(SMax),
                                code == GLSL(UMax) || code == GLSL(SMax));
    case GLSL(UClamp):
    case GLSL(SClamp):
        return range_of_clamp(arguments, code == GLSL(SClamp));
    case GLSL(SAbs):
        return within(&any, UNSIGNED, 0,
                      most(least_signed(a) < 0 ? -(uint64_t)least_signed(a) : 0,
                           greatest_signed(a) > 0 ? (uint64_t)greatest_signed(a) : 0));
    case SpvOpBitFieldUExtract: {
        uint64_t offset = b->in[UNSIGNED].high, count = arguments[2].in[UNSIGNED].high;
        bool fits = offset <= width && count <= width - offset;
        return fits ? within(&any, UNSIGNED, 0, low_bits((uint32_t)count)) : any;
    }
    default:
        return range_of_bitwise(code, width, a, b);
    }
}
