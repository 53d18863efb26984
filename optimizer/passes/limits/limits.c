/* Moves a loop's bounds tests into its limits:
 *
 *     for (i = 0; i < n; i++) {                  for (x = the first in bounds;
 *         x = start + i * stride;                     x < min(width, start + n * stride);
 *         if (x < 0 || x >= width) continue;          x += stride)
 *         ...                                        ...
 *
 * That is exact if x moves one way without wrapping round. A test before the loop makes sure, and
 * otherwise runs the loop as it was. Where the ranges of integers decide that test, one version
 * goes again.
 */
#include "cloning/builder.h"
#include "cloning/demote.h"
#include "cloning/versions.h"
#include "passes/limits/choice.h"
#include "passes/passes.h"

/* Numbers are compared as signed. A value that falls is seen as its complement, which rises. */
typedef struct Limits {
    Builder b;
    bool falls;
    Id is_exact;
    Progression rising;
    Id past_last; /* what it would be in the round after the last */
    Id low, high; /* the rounds with low <= rising value < high do something */
} Limits;

static Id oriented(const Limits *l, Id number) {
    return l->falls ? build(&l->b, SpvOpBitwiseXor, number, build_number(&l->b, UINT64_MAX))
                    : number;
}

static void require(Limits *l, uint32_t comparison, Id x, Id y) {
    Id holds = build_test(&l->b, comparison, x, y);
    l->is_exact = l->is_exact ? build_test(&l->b, SpvOpLogicalAnd, l->is_exact, holds) : holds;
}

static Id build_successor(const Builder *b, Id number) {
    return build(b, SpvOpIAdd, number, build_number(b, 1));
}

static Id build_rounds(Limits *l, const Loop *loop, const BoundedLoop *found) {
    const Builder *b = &l->b;
    Id start = build_as(b, b->type, phi_value_from(b->m, found->counter, loop->preheader->label));
    Id end = build_lane(b, found->end.limit);
    if (found->end.ordering.relation == AT_MOST)
        end = build_successor(b, end);
    require(l, found->end.ordering.order == SIGNED ? SpvOpSLessThan : SpvOpULessThan, start, end);
    return build(b, SpvOpISub, end, start);
}

/* With few rounds, a small stride and a start in the lower three quarters, nothing can wrap. */
static void span_whole_loop(Limits *l, Progression value, Id rounds) {
    const Builder *b = &l->b;
    uint32_t width = shape_of_type(b->m, b->type).width;
    Id first = oriented(l, value.first);
    Id stride = l->falls ? build(b, SpvOpISub, build_number(b, 0), value.stride) : value.stride;
    Id small = build_number(b, (uint64_t)1 << (width / 2 - 1));
    require(l, SpvOpULessThanEqual, rounds, small);
    require(l, SpvOpULessThan, build(b, SpvOpISub, stride, build_number(b, 1)), small);
    require(l, SpvOpSLessThan, first, build_number(b, (uint64_t)1 << (width - 2)));
    l->rising = (Progression){first, stride};
    l->low = first;
    l->high = l->past_last = build(b, SpvOpIAdd, first, build(b, SpvOpIMul, rounds, stride));
}

static void add_signed_bound(Limits *l, Id limit, bool is_upper, Relation relation) {
    const Builder *b = &l->b;
    limit = oriented(l, limit);
    is_upper = is_upper != l->falls;
    /* x <= limit is x < limit + 1, and limit < x is limit + 1 <= x, unless that wraps. */
    if (is_upper == (relation == AT_MOST)) {
        Id has_room = build_test(b, SpvOpSLessThan, limit, l->high);
        limit = build_select(b, has_room, build_successor(b, limit), l->high);
    }
    if (is_upper)
        l->high = build_call(b, GLSLstd450SMin, OPERANDS(l->high, limit));
    else
        l->low = build_call(b, GLSLstd450SMax, OPERANDS(l->low, limit));
}

static void add_bound(Limits *l, const BoundsTest *bound) {
    Id limit = build_lane(&l->b, bound->limit), zero = build_number(&l->b, 0);
    /* Among natural numbers the two orders agree, and a negative one is above them all. */
    if (bound->ordering.order == UNSIGNED) {
        require(l, SpvOpSGreaterThanEqual, limit, zero);
        if (bound->is_upper)
            add_signed_bound(l, zero, false, AT_MOST);
        else if (l->falls)
            require(l, SpvOpSLessThanEqual, l->past_last, zero);
        else
            require(l, SpvOpSGreaterThanEqual, l->rising.first, zero);
    }
    add_signed_bound(l, limit, bound->is_upper, bound->ordering.relation);
}

/* The rounds before the value reaches `low`; or all of them. */
static Id build_skipped_rounds(const Limits *l) {
    const Builder *b = &l->b;
    Id one = build_number(b, 1), stride = l->rising.stride;
    Id low = build_call(b, GLSLstd450SMin, OPERANDS(l->low, l->past_last));
    Id distance = build(b, SpvOpISub, low, l->rising.first);
    Id rounded_up = build(b, SpvOpIAdd, distance, build(b, SpvOpISub, stride, one));
    Id is_zero = build_test(b, SpvOpIEqual, stride, build_number(b, 0));
    return build(b, SpvOpUDiv, rounded_up, build_select(b, is_zero, one, stride));
}

static void start_later(const Builder *b, Id counter, Id entered_from, Id skipped) {
    Module *m = b->m;
    Id start = build(b, SpvOpIAdd, phi_value_from(m, counter, entered_from), skipped);
    set_incoming(m, counter, entered_from, build_as(b, type_of(m, counter), start), entered_from);
}

/* The value, now a counter itself, decides when the loop ends. */
static void end_at(const Limits *l, const Loop *loop, const BoundedLoop *found, Id value) {
    Module *m = l->b.m;
    Id header = loop->header->label, end = oriented(l, l->high);
    Builder b = {m, end_of_body(m, header), l->b.type};
    uint32_t comparison = found->end.passes_if ? SpvOpSLessThan : SpvOpSGreaterThanEqual;
    Id test =
        l->falls ? build_test(&b, comparison, end, value) : build_test(&b, comparison, value, end);
    set_operand(m, terminator_of(m, header), 0, test);
    Id old = found->value.value;
    b.before = start_of_body(m, header);
    if (shape_of(m, old).lanes == 1 && old != found->counter)
        replace(m, old, build_as(&b, type_of(m, old), value));
}

static void move_bounds(Module *m, Function *function, const Loop *loop, const BoundedLoop *found) {
    Limits l = {builder_at(m, before_loop(m, loop), shape_of(m, found->counter).width),
                .falls = is_likely_to_fall(m, &found->linear)};
    Progression value = build_progression(&l.b, &found->linear);
    span_whole_loop(&l, value, build_rounds(&l, loop, found));
    for (uint32_t i = 0; i < found->count; i++)
        add_bound(&l, &found->bounds[i]);
    Id skipped = build_skipped_rounds(&l);
    value.first =
        build(&l.b, SpvOpIAdd, value.first, build(&l.b, SpvOpIMul, skipped, value.stride));

    Id entered_from = add_fallback(m, function, loop, l.is_exact);
    start_later(&l.b, found->counter, entered_from, skipped);
    Id counter = add_loop_counter(m, loop, value);
    set_incoming(m, counter, loop->preheader->label, value.first, entered_from);
    end_at(&l, loop, found, counter);
    for (uint32_t i = 0; i < found->count; i++)
        replace(m, found->bounds[i].test, make_bool(m, found->bounds[i].passes_if));
}

bool move_bounds_into_limits(Module *m, Function *function, const Loops *loops) {
    if (!is_enabled(m, PASS_LIMITS))
        return false;
    BoundedLoop **chosen = choose_bounded_loops(loops);
    if (!chosen)
        return false;
    bool *is_chosen = scratch_array(m, bool, function->block_count);
    for_each_loop (loop, loops)
        is_chosen[loop->header->position] = chosen[loop - loops->items];
    if (!demote_loop_results(m, function, is_chosen))
        return false;
    for_each_loop (loop, loops) {
        const BoundedLoop *found = chosen[loop - loops->items];
        if (!found)
            continue;
        move_bounds(m, function, loop, found);
        m->outcome.savings.work += cost_of_bounds(found) * loop->weight;
    }
    record_fired(m, PASS_LIMITS);
    return true;
}
