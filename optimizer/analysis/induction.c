#include "analysis/induction.h"

enum {
    MAX_STEP_PARTS = 16,
    MAX_INVARIANT_DEPTH = 3
};

typedef struct Induction {
    Ranges *r;
    const Block *header;
    const Fact *repeats; /* what holds on the back edge */
    Scalar phi, next;
    Range start, *range; /* of the phi: on entry, and in the table */
} Induction;

static Range when_repeating(const Induction *v, Scalar s) {
    return range_given(v->r, v->repeats, s);
}

static void bound_rounds(Induction *v, uint64_t rounds) {
    uint64_t *known = &v->r->rounds[v->header->position];
    *known = rounds < *known ? rounds : *known;
}

static const Block *block_inside(const Induction *v, Scalar s) {
    if (!is_in_block(v->r->m, s.value))
        return NULL;
    const Block *block = block_holding(v->r->m, v->r->function, s.value);
    return construct_contains(v->header, block) ? block : NULL;
}

/* No load is: nothing is assumed about memory. */
static bool is_invariant(const Induction *v, Scalar s, uint32_t depth) {
    Module *m = v->r->m;
    uint32_t code = operation_of(m, s);
    if (!block_inside(v, s))
        return is_stable(v->r, s);
    return depth && (code == SpvOpIAdd || code == SpvOpISub || code == SpvOpIMul) &&
           is_invariant(v, argument_of(m, s, 0), depth - 1) &&
           is_invariant(v, argument_of(m, s, 1), depth - 1);
}

/* Sums: the range of `s` minus the phi, on any path through the body. */
static bool find_step(const Induction *v, Scalar s, uint32_t *parts_left, Range *step) {
    Module *m = v->r->m;
    uint32_t code = operation_of(m, s), width = v->range->width;
    const Block *block = block_inside(v, s);
    *step = exactly(width, 0);
    if (is_same_scalar(s, v->phi))
        return true;
    if (!block || !*parts_left)
        return false;
    --*parts_left;
    Range parts[2];
    if (code == SpvOpIAdd || code == SpvOpISub) {
        for (uint32_t side = 0; side <= (code == SpvOpIAdd); side++) {
            if (find_step(v, argument_of(m, s, side), parts_left, &parts[0])) {
                parts[1] = when_repeating(v, argument_of(m, s, !side));
                *step = range_of_operation(code, width, parts);
                return true;
            }
        }
        return false;
    }
    bool is_phi = code == SpvOpPhi && block->loop == v->header->position && block != v->header;
    if (!is_phi && code != SpvOpSelect)
        return false;
    for (uint32_t first = !is_phi, i = first; i < operand_count(m, s.value); i += 1 + is_phi) {
        if (!find_step(v, argument_of(m, s, i), parts_left, parts))
            return false;
        *step = i == first ? parts[0] : either(step, parts);
    }
    return true;
}

/* A step in one direction, by its size. */
typedef struct Stride {
    bool is_down;
    uint64_t shortest, longest;
} Stride;

static bool has_room(const Range *range, Signedness order, Stride stride) {
    return stride.longest <=
           (stride.is_down ? range->in[order].low : low_bits(range->width) - range->in[order].high);
}

/* `s` moves by the stride from one round to the next. */
static void bound_by_room(Induction *v, Scalar s, Stride stride) {
    Range range = when_repeating(v, s);
    for (Signedness order = UNSIGNED; order <= SIGNED; order++)
        if (stride.shortest && has_room(&range, order, stride))
            bound_rounds(v, (range.in[order].high - range.in[order].low) / stride.shortest + 1);
}

static bool moves_with_phi(const Induction *v, Scalar s) {
    Module *m = v->r->m;
    uint32_t code = operation_of(m, s);
    if (is_same_scalar(s, v->phi) || is_same_scalar(s, v->next))
        return true;
    for (uint32_t side = 0; side < (code == SpvOpIAdd ? 2 : code == SpvOpISub); side++)
        if (is_same_scalar(argument_of(m, s, side), v->phi) &&
            is_invariant(v, argument_of(m, s, !side), MAX_INVARIANT_DEPTH))
            return true;
    return false;
}

static void bound_by_test(Induction *v, const Fact *test, Stride stride) {
    for (int side = 0; side < 2; side++) {
        Scalar own = side ? test->left : test->right, other = side ? test->right : test->left;
        if (!moves_with_phi(v, own))
            continue;
        bound_by_room(v, own, stride);
        /* An odd step comes to every value. */
        if (test->ordering.relation == UNEQUAL && stride.shortest == stride.longest &&
            stride.longest & 1 && is_invariant(v, other, MAX_INVARIANT_DEPTH))
            bound_rounds(v, low_bits(v->range->width));
    }
}

static void keep_to_one_side(Induction *v, Signedness order, bool is_down) {
    *v->range = is_down ? within(v->range, order, 0, v->start.in[order].high)
                        : within(v->range, order, v->start.in[order].low, UINT64_MAX);
}

static void analyze_sum(Induction *v, const Range *step) {
    int64_t low = least_signed(step), high = greatest_signed(step);
    Stride stride = low >= 0 ? (Stride){false, (uint64_t)low, (uint64_t)high}
                             : (Stride){true, -(uint64_t)high, -(uint64_t)low};
    if (low >= 0 || high <= 0) {
        for (Signedness order = UNSIGNED; order <= SIGNED; order++) {
            Range repeating = when_repeating(v, v->phi);
            if (has_room(&repeating, order, stride))
                keep_to_one_side(v, order, stride.is_down);
        }
        for_each_fact (test, v->repeats)
            if (is_sound(v->r, test))
                bound_by_test(v, test, stride);
    }
    /* phi = start + n * (an average step), for n up to the rounds that any variable allows. */
    uint32_t width = v->range->width;
    Range any = any_value(width), terms[2] = {any, *step};
    terms[0] = within(&any, UNSIGNED, 0, v->r->rounds[v->header->position]);
    terms[0] = range_of_operation(SpvOpIMul, width, terms);
    terms[1] = v->start;
    Range reached = range_of_operation(SpvOpIAdd, width, terms);
    *v->range = both(v->range, &reached);
}

/* What an operation multiplies or divides its other operand by, if that is a constant; or 0. */
static uint64_t constant_factor(const Module *m, Scalar s, uint32_t side) {
    uint32_t code = operation_of(m, s);
    uint64_t bits;
    if (!read_scalar(m, argument_of(m, s, side), &bits))
        return 0;
    if (code < SpvOpShiftRightLogical || code > SpvOpShiftLeftLogical)
        return bits;
    return bits < width_of(m, s) ? (uint64_t)1 << bits : 0;
}

/* next = phi * factor. If a natural start never overflows, it only grows. */
static void analyze_product(Induction *v) {
    Module *m = v->r->m;
    uint32_t code = operation_of(m, v->next), width = v->range->width;
    uint32_t side = code == SpvOpIMul && !is_same_scalar(argument_of(m, v->next, 0), v->phi);
    uint64_t factor =
        code == SpvOpIMul || code == SpvOpShiftLeftLogical ? constant_factor(m, v->next, !side) : 0;
    if (code == SpvOpIAdd && is_same_scalar(argument_of(m, v->next, 1), v->phi))
        factor = 2;
    if (factor < 2 || !is_same_scalar(argument_of(m, v->next, side), v->phi))
        return;
    for (Signedness order = UNSIGNED; order <= (Signedness)is_natural(&v->start); order++) {
        uint64_t bias = bias_of(width, order), high = when_repeating(v, v->phi).in[order].high;
        if (high < bias || high - bias > (low_bits(width) - bias) / factor)
            continue;
        keep_to_one_side(v, order, false);
        if (v->start.in[UNSIGNED].low)
            bound_rounds(v, width);
    }
}

/* next = (phi + before) / divisor + after. Where that is below the phi, it is below for all greater
 * values too. */
static void analyze_quotient(Induction *v) {
    Module *m = v->r->m;
    uint64_t before, after;
    Scalar quotient = without_offset(m, v->next, &after);
    uint32_t code = operation_of(m, quotient), width = v->range->width;
    bool is_signed = code == SpvOpSDiv || code == SpvOpShiftRightArithmetic;
    uint64_t divisor = constant_factor(m, quotient, 1), top = low_bits(width - is_signed);
    if ((!is_signed && code != SpvOpUDiv && code != SpvOpShiftRightLogical) || divisor < 2 ||
        divisor > top || after > top / 2 ||
        !is_same_scalar(without_offset(m, argument_of(m, quotient, 0), &before), v->phi))
        return;
    Range repeating = when_repeating(v, v->phi);
    Interval x = repeating.in[UNSIGNED];
    bool is_down = sign_extend(before, width) < 0;
    before = (uint64_t)sign_extend(before, width);
    if (x.high > top || (is_down ? x.low < -before : before > top - x.high))
        return;
    uint64_t least_next = (x.low + before) / divisor + after;
    if (least_next <= x.low)
        keep_to_one_side(v, UNSIGNED, true);
    /* A test of the next value may rule the least one out. */
    x.low += x.low < x.high && when_repeating(v, v->next).in[UNSIGNED].low > least_next;
    if ((x.low + before) / divisor + after < x.low)
        bound_rounds(v, width + 1);
}

static void analyze_lane(Induction *v) {
    Range next = when_repeating(v, v->next), step;
    Range entered = either(&v->start, &next);
    *v->range = both(v->range, &entered);
    if (find_step(v, v->next, &(uint32_t){MAX_STEP_PARTS}, &step))
        analyze_sum(v, &step);
    analyze_product(v);
    analyze_quotient(v);
}

bool analyze_induction(Ranges *r, const Block *header) {
    Module *m = r->m;
    const Block *entry = preheader_of(r->function, header), *latch = latch_of(r->function, header);
    bool changed = false;
    if (!entry || !entry->is_reachable || !latch->is_reachable)
        return false;
    for_each_phi (m, phi, header->label) {
        Shape shape = shape_of(m, phi);
        for (uint32_t lane = 0; shape.kind == KIND_INT && lane < shape.lanes; lane++) {
            Scalar start = scalar_of(m, phi_value_from(m, phi, entry->label), lane);
            Induction v = {r,
                           header,
                           facts_on_edge(r->conditions, latch, header),
                           {phi, lane},
                           scalar_of(m, phi_value_from(m, phi, latch->label), lane),
                           range_given(r, facts_on_edge(r->conditions, entry, header), start),
                           range_in_table(r, (Scalar){phi, lane})};
            if (!v.range || operation_of(m, v.phi) != SpvOpPhi || !is_stable(r, v.phi))
                continue;
            Range before = *v.range;
            analyze_lane(&v);
            changed |= memcmp(before.in, v.range->in, sizeof before.in) != 0;
        }
    }
    return changed;
}
