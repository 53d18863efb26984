/* Compare-and-select becomes min or max, and a min of a max becomes a clamp. */
#include "core/floats.h"
#include "rules/rules.h"

typedef enum Order {
    ORDER_NONE,
    ORDER_UNSIGNED,
    ORDER_SIGNED,
    ORDER_FLOAT
} Order;

/* A select between the two values that its condition compares. */
typedef struct Extreme {
    Order order;
    bool is_max;
    Id if_true, if_false;
    bool tie_is_true;
} Extreme;

typedef struct Comparison {
    uint16_t opcode;
    uint8_t order;
    bool is_greater, allows_equal;
} Comparison;

static const Comparison comparisons[] = {
    {SpvOpULessThan, ORDER_UNSIGNED, false, false},
    {SpvOpULessThanEqual, ORDER_UNSIGNED, false, true},
    {SpvOpUGreaterThan, ORDER_UNSIGNED, true, false},
    {SpvOpUGreaterThanEqual, ORDER_UNSIGNED, true, true},
    {SpvOpSLessThan, ORDER_SIGNED, false, false},
    {SpvOpSLessThanEqual, ORDER_SIGNED, false, true},
    {SpvOpSGreaterThan, ORDER_SIGNED, true, false},
    {SpvOpSGreaterThanEqual, ORDER_SIGNED, true, true},
    {SpvOpFOrdLessThan, ORDER_FLOAT, false, false},
    {SpvOpFOrdLessThanEqual, ORDER_FLOAT, false, true},
    {SpvOpFOrdGreaterThan, ORDER_FLOAT, true, false},
    {SpvOpFOrdGreaterThanEqual, ORDER_FLOAT, true, true},
};

static Extreme extreme_of(const Module *m, Id select) {
    if (!is_op(m, select, SpvOpSelect))
        return (Extreme){0};
    Id condition = operand(m, select, 0), x = operand(m, select, 1), y = operand(m, select, 2);
    for (size_t i = 0; i < sizeof comparisons / sizeof *comparisons; i++) {
        Comparison c = comparisons[i];
        if (!is_op(m, condition, c.opcode) || !may_absorb(m, select, condition))
            continue;
        Id a = operand(m, condition, 0), b = operand(m, condition, 1);
        bool is_in_order = have_same_bits(m, a, x) && have_same_bits(m, b, y);
        if (is_in_order || (have_same_bits(m, a, y) && have_same_bits(m, b, x)))
            return (Extreme){c.order, c.is_greater == is_in_order, x, y, c.allows_equal};
    }
    return (Extreme){0};
}

static bool holds(Module *m, uint32_t comparison, Id a, Id b) {
    if (!is_constant(m, a) || !is_constant(m, b))
        return false;
    Id type = bool_type(m, shape_of(m, a).lanes);
    return is_splat_of(m, evaluate(m, &(Operation){comparison, type, 2, {a, b}, false}), true);
}

static bool takes(const Module *m, Id inst, uint32_t code, Id value) {
    return code_of(m, inst) == code &&
           (operand(m, inst, 2) == value || operand(m, inst, 3) == value);
}

/* With crossed bounds a clamp is undefined, while the chain gives its last bound. */
static bool are_ordered(Module *m, Id low, Id high, bool is_signed) {
    return low == high || (!is_signed && is_splat_of(m, low, 0)) ||
           takes(m, high, is_signed ? GLSL(SMax) : GLSL(UMax), low) ||
           takes(m, low, is_signed ? GLSL(SMin) : GLSL(UMin), high) ||
           holds(m, is_signed ? SpvOpSLessThanEqual : SpvOpULessThanEqual, low, high);
}

/* min(max(x, lo), hi) = max(min(x, hi), lo) = clamp(x, lo, hi) */
Id recognize_integer_clamp(Module *m, Id inst) {
    uint32_t code = code_of(m, inst);
    bool is_signed = code == GLSL(SMin) || code == GLSL(SMax);
    bool is_min = code == GLSL(SMin) || code == GLSL(UMin);
    uint32_t opposite = is_min ? code - GLSL(UMin) + GLSL(UMax) : code - GLSL(UMax) + GLSL(UMin);
    for (uint32_t choice = 0; choice < 4; choice++) {
        Id inner = operand(m, inst, 2 + choice / 2), outer_bound = operand(m, inst, 3 - choice / 2);
        if (code_of(m, inner) != opposite || has_flag(m, inner, FLAG_OTHER_DECORATION) ||
            !may_absorb(m, inst, inner))
            continue;
        Id x = operand(m, inner, 2 + choice % 2), inner_bound = operand(m, inner, 3 - choice % 2);
        Id low = is_min ? inner_bound : outer_bound, high = is_min ? outer_bound : inner_bound;
        if (x && low && high && are_ordered(m, low, high, is_signed))
            return rewrite_as_glsl(m, inst, is_signed ? GLSLstd450SClamp : GLSLstd450UClamp,
                                   OPERANDS(x, low, high));
    }
    return 0;
}

typedef struct Bound {
    Id value, limit;
    bool replaces_nan, wins_ties;
} Bound;

static Bound bound_of(const Module *m, Extreme e) {
    if (is_constant(m, e.if_false))
        return (Bound){e.if_true, e.if_false, true, !e.tie_is_true};
    return (Bound){e.if_false, e.if_true, false, e.tie_is_true};
}

/* A clamp puts -0 below +0, while a comparison calls them equal and lets the select choose. */
static bool treats_zeros_alike(const Module *m, Bound bound, bool is_lower) {
    Lanes limit;
    read_lanes(m, bound.limit, &limit);
    uint64_t troublesome = is_lower == bound.wins_ties ? sign_bit(limit.shape.width) : 0;
    for (uint32_t i = 0; i < limit.shape.lanes; i++)
        if (limit.bits[i] == troublesome)
            return false;
    return true;
}

static Id recognize_float_clamp(Module *m, Id inst, Extreme outer) {
    Bound second = bound_of(m, outer);
    Extreme inner = extreme_of(m, second.value);
    if (inner.order != ORDER_FLOAT || inner.is_max == outer.is_max ||
        !may_absorb(m, inst, second.value))
        return 0;
    Bound first = bound_of(m, inner);
    Bound lower = inner.is_max ? first : second, upper = inner.is_max ? second : first;
    /* Not under float controls, nor with NaN or denormal bounds: these do not evaluate. */
    if (!holds(m, SpvOpFOrdLessThanEqual, lower.limit, upper.limit))
        return 0;
    Operands arguments = OPERANDS(first.value, lower.limit, upper.limit);
    if (may_approximate(m, inst) && may_approximate(m, second.value))
        return rewrite_as_glsl(m, inst, GLSLstd450FClamp, arguments);

    /* NClamp turns a NaN into the lower bound. */
    bool nan_gives_lower = lower.replaces_nan && (inner.is_max || !upper.replaces_nan);
    if (!nan_gives_lower || !treats_zeros_alike(m, lower, true) ||
        !treats_zeros_alike(m, upper, false))
        return 0;
    return rewrite_as_glsl(m, inst, GLSLstd450NClamp, arguments);
}

Id recognize_clamp(Module *m, Id inst) {
    Extreme e = extreme_of(m, inst);
    if (e.order == ORDER_NONE || !shape_of(m, inst).lanes)
        return 0;
    if (e.order == ORDER_FLOAT)
        return recognize_float_clamp(m, inst, e);
    /* (a < b ? a : b) = min(a, b) */
    uint32_t function = e.order == ORDER_SIGNED ? (e.is_max ? GLSLstd450SMax : GLSLstd450SMin)
                                                : (e.is_max ? GLSLstd450UMax : GLSLstd450UMin);
    return rewrite_as_glsl(m, inst, function, OPERANDS(e.if_true, e.if_false));
}
