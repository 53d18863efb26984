/* The analyses that remove safety checks, against brute force on narrow integers. An argument
 * multiplies the number of trials. */
#include "insides.h"

#include "analysis/counters.h"
#include "analysis/inference.h"
#include "support/files.h"
#include "support/random.h"

#include <stdlib.h>

static uint64_t seed = 1;
static unsigned effort = 1;

static uint64_t below(uint64_t count) {
    return random_below(&seed, (uint32_t)count);
}

#define ONE_OF(items) (items)[below(COUNT_OF(items))]

/* Near 0, the sign change and the top, or anywhere. */
static uint64_t hostile(uint32_t width) {
    uint64_t any = (uint64_t)random_word(&seed) << 32, power = (uint64_t)1 << below(width);
    uint64_t anchors[] = {0, 0, bias_of(width, SIGNED), power, any | random_word(&seed)};
    return (ONE_OF(anchors) + below(7) - 3) & low_bits(width);
}

static bool holds_value(const Range *r, uint64_t x) {
    uint64_t biased = x ^ bias_of(r->width, SIGNED);
    return x >= r->in[UNSIGNED].low && x <= r->in[UNSIGNED].high && biased >= r->in[SIGNED].low &&
           biased <= r->in[SIGNED].high && !(x & r->zeros) && !(~x & r->ones);
}

/* A range, and every value in it; or for a wide integer, some. */
typedef struct Sample {
    Range range;
    uint64_t values[256];
    uint32_t count;
} Sample;

static Sample draw_sample(uint32_t width, bool is_count) {
    Sample s = {0};
    for (uint64_t n = 1 + below(3); n--; s.count++) {
        uint64_t value = s.values[s.count] = is_count ? below(width + 2) : hostile(width);
        Range one = exactly(width, value);
        s.range = s.count ? either(&s.range, &one) : one;
    }
    if (width == 8) {
        s.count = 0;
        for (uint64_t x = 0; x < 256; x++)
            if (holds_value(&s.range, x))
                s.values[s.count++] = x;
    }
    return s;
}

static void check_operation(uint32_t code, uint32_t width) {
    bool resizes = code == SpvOpUConvert || code == SpvOpSConvert;
    bool counts = (code >= SpvOpShiftRightLogical && code <= SpvOpShiftLeftLogical) ||
                  code == SpvOpBitFieldUExtract;
    uint32_t result_width = resizes ? 8u << below(4) : width, count = ranged_arguments(code);
    Sample a = draw_sample(width, false), b = draw_sample(width, counts),
           c = draw_sample(width, counts);
    Range r = range_of_operation(code, result_width, (Range[]){a.range, b.range, c.range});
    for (uint32_t i = 0; i < a.count; i++) {
        for (uint32_t j = 0; j < (count > 1 ? b.count : 1); j++) {
            LaneOperation lane = {code,        width,       result_width,
                                  a.values[i], b.values[j], c.values[below(c.count)],
                                  0,           false};
            uint64_t result;
            if (evaluate_integer(&lane, &result))
                assert_true(holds_value(&r, result & low_bits(result_width)));
            else
                assert_true(holds_value(&r, 0) && holds_value(&r, low_bits(result_width)) &&
                            holds_value(&r, bias_of(result_width, SIGNED)));
        }
    }
}

TEST(an_operation_stays_in_its_range_and_an_undefined_one_has_none) {
    for (uint32_t code = 0; code < GLSL(Count); code++) {
        bool is_logical = code >= SpvOpLogicalEqual && code <= SpvOpLogicalNot;
        for (unsigned trial = 0; ranged_arguments(code) && trial < 800 * effort; trial++)
            check_operation(code, is_logical ? 1 : trial % 8 ? 16u << below(3) : 8);
    }
}

static bool stand_so(uint64_t x, Ordering ordering, uint64_t y) {
    x ^= bias_of(8, ordering.order);
    y ^= bias_of(8, ordering.order);
    return (bool[]){x == y, x != y, x < y, x <= y}[ordering.relation];
}

TEST(a_comparison_narrows_and_is_decided_truly) {
    for (unsigned trial = 0; trial < 1000 * effort; trial++) {
        Sample a = draw_sample(8, false), b = draw_sample(8, false);
        Ordering ordering = {(Relation)below(4), (Signedness)below(2)};
        Range left = given(&a.range, ordering, true, &b.range);
        Range right = given(&b.range, ordering, false, &a.range);
        bool is_decided = always(&a.range, ordering, &b.range), is_true = true;
        for (const uint64_t *x = a.values; x != a.values + a.count; x++)
            for (const uint64_t *y = b.values; y != b.values + b.count; y++)
                is_true &= stand_so(*x, ordering, *y)
                               ? holds_value(&left, *x) && holds_value(&right, *y)
                               : !is_decided;
        assert_true(is_true);
    }
}

/* A number known only to be `any & mask | bits`. */
typedef struct LoopInput {
    unsigned mask, bits;
} LoopInput;

/* for (i = start; (i or next) + offset TEST bound; i = next)  next = ((i + before) OP step) + after
 */
typedef struct ByteLoop {
    LoopInput start, bound, step;
    unsigned before, after, offset;
    uint32_t op, test;
    bool tests_next, stays_if;
} ByteLoop;

static unsigned loops_proven, loops_that_end;

static unsigned compute_byte(uint32_t op, unsigned a, unsigned b, bool *is_defined) {
    uint64_t result = 0;
    *is_defined &=
        evaluate_integer(&(LaneOperation){op, 8, 8, a & 255, b & 255, 0, 0, false}, &result);
    return result & 255;
}

/* The most rounds from a start, or UNBOUNDED; with a check of each value that the phi takes. */
static uint64_t run_loop(const ByteLoop *l, unsigned bound, unsigned step, const Range *range) {
    int next[256];
    uint64_t longest = 0, rounds[256] = {0}; /* plus 1, once known */
    for (unsigned i = 0; i < 256; i++) {
        bool is_defined = true;
        unsigned value = (compute_byte(l->op, i + l->before, step, &is_defined) + l->after) & 255;
        unsigned tested = (l->tests_next ? value : i) + l->offset;
        bool stays = compute_byte(l->test, tested, bound, &is_defined) == l->stays_if;
        /* An undefined step may as well stand still. */
        next[i] = !stays ? -1 : (int)(is_defined ? value : i);
        next[i] = !is_defined && l->tests_next ? -1 : next[i];
    }
    for (int start = 0; start < 256; start++) {
        if ((start & ~l->start.mask) != (l->start.bits & ~l->start.mask) ||
            (start & l->start.bits) != l->start.bits)
            continue;
        int path[256], length = 0, i = start;
        for (; i >= 0 && !rounds[i]; i = next[i]) {
            assert_true(holds_value(range, (uint64_t)i));
            rounds[path[length++] = i] = UNBOUNDED;
        }
        for (uint64_t rest = i < 0 ? 0 : rounds[i]; length-- && rest != UNBOUNDED;)
            rounds[path[length]] = ++rest;
        longest = rounds[start] > longest ? rounds[start] : longest;
    }
    return longest == UNBOUNDED ? longest : longest - 1;
}

static void check_loop(Module *m, Function *function, const void *context) {
    const ByteLoop *l = context;
    Id phi = first_with_opcode(m, function, SpvOpPhi);
    Ranges ranges = infer_ranges(m, function);
    uint64_t claimed = ranges.rounds[block_holding(m, function, phi)->position], longest = 0;
    for (unsigned bound = 0; bound < 256; bound++) {
        for (unsigned step = 0; step < 256 && !(bound & ~l->bound.mask); step++) {
            uint64_t rounds = step & ~l->step.mask
                                  ? 0
                                  : run_loop(l, bound | l->bound.bits, step | l->step.bits,
                                             range_in_table(&ranges, (Scalar){phi, 0}));
            longest = rounds > longest ? rounds : longest;
        }
    }
    assert_true(longest <= claimed);
    loops_proven += claimed != UNBOUNDED;
    loops_that_end += longest != UNBOUNDED;
}

static char *input_text(const char *name, LoopInput input) {
    if (!input.mask)
        return format("%%%s = OpConstant %%uchar %u\n", name, input.bits);
    return format("%%any_%s = input %%uchar\n%%low_%s = OpBitwiseAnd %%uchar %%any_%s %%uchar_%u\n"
                  "%%%s = OpBitwiseOr %%uchar %%low_%s %%uchar_%u\n",
                  name, name, name, input.mask, name, name, input.bits);
}

static void try_loop(const ByteLoop *l) {
    char *inputs[] = {input_text("start", l->start), input_text("bound", l->bound),
                      input_text("step", l->step)};
    char *text = format(
        "%s%s%sOpBranch %%head\n%%head = OpLabel\n%%i = OpPhi %%uchar %%start %%entry %%%s %%head\n"
        "%%moved = OpIAdd %%uchar %%i %%uchar_%u\n%%stepped = %s %%uchar %%%s %%step\n"
        "%%next = OpIAdd %%uchar %%stepped %%uchar_%u\n%%tested = OpIAdd %%uchar %%%s %%uchar_%u\n"
        "%%test = %s %%bool %%%s %%bound\nOpLoopMerge %%end %%head None\n"
        "OpBranchConditional %%test %s\n%%end = OpLabel",
        inputs[0], inputs[1], inputs[2], l->after ? "next" : "stepped", l->before,
        opcode_info(l->op)->name, l->before ? "moved" : "i", l->after,
        !l->tests_next ? "i"
        : l->after     ? "next"
                       : "stepped",
        l->offset, opcode_info(l->test)->name,
        l->offset        ? "tested"
        : !l->tests_next ? "i"
        : l->after       ? "next"
                         : "stepped",
        l->stays_if ? "%head %end" : "%end %head");
    assert_int_equal(visit_function(text, check_loop, l).result, HONE_SUCCESS);
    free(text);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        free(inputs[i]);
}

static LoopInput draw_input(void) {
    static const unsigned masks[] = {0, 0, 0, 255, 255, 127, 15, 252};
    unsigned mask = ONE_OF(masks);
    return (LoopInput){mask, mask ? (unsigned)below(2) : (unsigned)hostile(8)};
}

static unsigned draw_offset(void) {
    return below(3) ? 0 : (unsigned)ONE_OF(((const int[]){1, 1, 2, 3, 128, 255, 255}));
}

TEST(a_loop_keeps_to_its_range_and_its_bound) {
    static const uint32_t ops[] = {SpvOpIAdd,
                                   SpvOpIAdd,
                                   SpvOpISub,
                                   SpvOpIMul,
                                   SpvOpUDiv,
                                   SpvOpSDiv,
                                   SpvOpShiftLeftLogical,
                                   SpvOpShiftRightLogical,
                                   SpvOpShiftRightArithmetic};
    for (unsigned trial = 0; trial < 2000 * effort; trial++) {
        ByteLoop l = {.start = draw_input(),
                      .bound = draw_input(),
                      .step = {below(5) ? 0 : 3, (unsigned)(below(4) ? 1 + below(3) : hostile(8))},
                      .before = draw_offset(),
                      .after = draw_offset(),
                      .offset = draw_offset(),
                      .op = ONE_OF(ops),
                      .test = SpvOpIEqual + (uint32_t)below(10),
                      .tests_next = below(2),
                      .stays_if = below(2)};
        try_loop(&l);
    }
    print_message("%u of the %u loops that always end were proven to\n", loops_proven,
                  loops_that_end);
    assert_true(loops_proven > 100 * effort);
}

/* (i + 1) / 2 stays at 1, although it is below i everywhere above. */
TEST(halving_upwards_never_reaches_zero) {
    unsigned proven = loops_proven;
    try_loop(&(ByteLoop){.start = {127, 0},
                         .step = {0, 2},
                         .before = 1,
                         .op = SpvOpUDiv,
                         .test = SpvOpUGreaterThan,
                         .tests_next = true,
                         .stays_if = true});
    assert_int_equal(loops_proven, proven);
}

/* Two bytes: low += step; if (low == carry_at) high += carry; until both are at their goals. */
typedef struct Pair {
    unsigned high, low, step, carry, carry_at, high_goal, low_goal;
} Pair;

static unsigned counters_bounded;

static void check_counter(Module *m, Function *function, const void *context) {
    const Pair *p = context;
    Id test = first_with_opcode(m, function, SpvOpLogicalAnd);
    uint64_t claimed = countdown_to(m, function, (Scalar){test, 0}, true).steps, steps = 0;
    for (uint8_t high = p->high, low = p->low;
         steps < claimed && (high != p->high_goal || low != p->low_goal); steps++) {
        low += p->step;
        high += low == p->carry_at ? p->carry : 0;
    }
    assert_int_equal(steps, claimed);
    counters_bounded += claimed > 0;
}

TEST(a_counter_lasts_as_long_as_is_claimed) {
    static const unsigned steps[] = {1, 255, 1, 255, 0, 2, 3, 128};
    for (unsigned trial = 0; trial < 400 * effort; trial++) {
        Pair p = {hostile(8), hostile(8), ONE_OF(steps), ONE_OF(steps),
                  hostile(8), hostile(8), hostile(8)};
        char *text = format(
            "OpBranch %%head\n%%head = OpLabel\n"
            "%%high = OpPhi %%uchar %%uchar_%u %%entry %%next_high %%head\n"
            "%%low = OpPhi %%uchar %%uchar_%u %%entry %%next_low %%head\n"
            "%%next_low = OpIAdd %%uchar %%low %%uchar_%u\n%%wraps = OpIEqual %%bool %%next_low "
            "%%uchar_%u\n"
            "%%carry = OpSelect %%uchar %%wraps %%uchar_%u %%uchar_0\n"
            "%%next_high = OpIAdd %%uchar %%high %%carry\n%%a = OpIEqual %%bool %%high %%uchar_%u\n"
            "%%b = OpIEqual %%bool %%low %%uchar_%u\n%%out = OpLogicalAnd %%bool %%a %%b\n"
            "OpLoopMerge %%end %%head None\nOpBranchConditional %%out %%end %%head\n%%end = "
            "OpLabel",
            p.high, p.low, p.step, p.carry_at, p.carry, p.high_goal, p.low_goal);
        assert_int_equal(visit_function(text, check_counter, &p).result, HONE_SUCCESS);
        free(text);
    }
    assert_true(counters_bounded > 50);
}

int main(int argc, char **argv) {
    effort = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_operation_stays_in_its_range_and_an_undefined_one_has_none),
        cmocka_unit_test(a_comparison_narrows_and_is_decided_truly),
        cmocka_unit_test(a_loop_keeps_to_its_range_and_its_bound),
        cmocka_unit_test(halving_upwards_never_reaches_zero),
        cmocka_unit_test(a_counter_lasts_as_long_as_is_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
