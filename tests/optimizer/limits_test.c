/* The pass limits, against brute force on bytes: a loop gives the same result before and after, for
 * every start of its value. An argument multiplies the number of trials. */
#include "insides.h"

#include "analysis/arithmetic.h"
#include "pipeline/pipeline.h"
#include "support/files.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    FIRST,
    START,
    END,
    STRIDE,
    LOW,
    HIGH,
    INPUT_COUNT,
    SETS = 24,       /* of the other inputs, for each loop */
    MAX_BLOCKS = 600 /* a longer run counts as endless */
};

#define ENDLESS UINT32_MAX

static uint64_t seed = 1;
static unsigned effort = 1, loops_moved, runs_shortened;

static unsigned below(unsigned count) {
    return random_below(&seed, count);
}

static uint64_t compute(Module *m, const uint64_t *values, Id inst) {
    uint32_t code = code_of(m, inst), first = code > GLSL(Bad) ? 2 : 0;
    uint64_t a = values[operand(m, inst, first)], b = values[operand(m, inst, first + 1)];
    uint64_t c = values[operand(m, inst, first + 2)], result = 0;
    if (code == SpvOpSelect)
        return a ? b : c;
    if (code == SpvOpBitcast || code == SpvOpCopyObject)
        return a;
    uint32_t width = shape_of(m, operand(m, inst, first)).width, own = shape_of(m, inst).width;
    assert_true(evaluate_integer(&(LaneOperation){code, width, own, a, b, c, 0, false}, &result));
    return result & low_bits(own);
}

static void enter_block(Module *m, uint64_t *values, Id from, Id label) {
    uint64_t incoming[16] = {0};
    size_t count = 0;
    for_each_phi (m, phi, label)
        incoming[count++] = values[phi_value_from(m, phi, from)];
    count = 0;
    for_each_phi (m, phi, label)
        values[phi] = incoming[count++];
}

typedef struct Run {
    uint32_t result, blocks;
} Run;

/* Loads take the inputs in order, and the one store gives the result. */
static Run interpret(Module *m, const Function *function, uint64_t *values, const uint8_t *inputs) {
    Run run = {ENDLESS, 0};
    for (Id label = function->entry, from = 0; label && run.blocks < MAX_BLOCKS; run.blocks++) {
        enter_block(m, values, from, label);
        from = label;
        label = 0;
        for_each_inst (m, inst, from) {
            uint32_t op = opcode(m, inst);
            if (op == SpvOpLoad)
                values[inst] = *inputs++;
            else if (op == SpvOpStore)
                run.result = (uint32_t)values[operand(m, inst, 1)];
            else if (op == SpvOpBranch)
                label = operand(m, inst, 0);
            else if (op == SpvOpBranchConditional)
                label = operand(m, inst, values[operand(m, inst, 0)] ? 1 : 2);
            else if (type_of(m, inst) && op != SpvOpPhi)
                values[inst] = compute(m, values, inst);
        }
    }
    return run;
}

static void run_all(Module *m, Function *function, uint8_t sets[SETS][INPUT_COUNT], Run *runs) {
    uint64_t *values = scratch_array(m, uint64_t, m->row_count);
    for_each_global (m, inst)
        if (is_constant(m, inst))
            values[inst] = lane_bits(m, inst, 0);
    for (unsigned i = 0; i < SETS * 256; i++) {
        sets[i / 256][FIRST] = (uint8_t)i;
        runs[i] = interpret(m, function, values, sets[i / 256]);
    }
}

/* Near 0, the sign change, a quarter of the way, or anywhere. */
static uint8_t hostile_byte(void) {
    unsigned anchors[] = {0, 0, 128, 64, 192, below(256)};
    return (uint8_t)(anchors[below(COUNT_OF(anchors))] + below(5) - 2);
}

static void check_limits(Module *m, Function *function, const void *context) {
    (void)context;
    static Run before[SETS * 256], after[SETS * 256];
    uint8_t sets[SETS][INPUT_COUNT];
    for (unsigned set = 0; set < SETS; set++) {
        for (unsigned input = 0; input < INPUT_COUNT; input++)
            sets[set][input] = hostile_byte();
        sets[set][END] = (uint8_t)(sets[set][START] + below(12) - 1);
        if (below(4))
            sets[set][STRIDE] = (uint8_t)below(11);
    }
    run_all(m, function, sets, before);
    m->enabled = hone_active_passes(NULL) & ~(PASS_BIT(STEP) | PASS_BIT(UNROLL));
    m->budgets = budgets_for(m->input.instructions, m->row_count, false);
    run(m, improve_loops, function);
    if (!(m->outcome.fired & PASS_BIT(LIMITS)))
        return;
    loops_moved++;
    run_all(m, function, sets, after);
    for (unsigned i = 0; i < SETS * 256; i++) {
        assert_int_equal(after[i].result, before[i].result);
        runs_shortened += after[i].blocks * 2 < before[i].blocks;
    }
}

static const char *any_ordering(void) {
    return opcode_info(SpvOpUGreaterThan + below(8))->name;
}

/* Twice: for (i = start; i TEST end; i++) if (x TEST low && x TEST high) h = h * 3 + (x ^ i) */
static char *draw_loop(void) {
    static const char *const ends[] = {"OpSLessThan", "OpULessThan", "OpSLessThanEqual",
                                       "OpULessThanEqual"};
    static const char *const factors[] = {"stride", "stride", "uchar_1", "uchar_3", "uchar_254"};
    return format(
        "%%first = input %%uchar\n%%start = input %%uchar\n%%end = input %%uchar\n"
        "%%stride = input %%uchar\n%%low = input %%uchar\n%%high = input %%uchar\n"
        "OpBranch %%outer\n%%outer = OpLabel\n"
        "%%total = OpPhi %%uchar %%uchar_1 %%entry %%h %%left\n"
        "%%again = OpPhi %%bool %%true %%entry %%false %%left\n"
        "OpLoopMerge %%done %%left None\nOpBranch %%before\n%%before = OpLabel\n"
        "OpBranch %%head\n%%head = OpLabel\n%%i = OpPhi %%uchar %%start %%before %%next %%latch\n"
        "%%h = OpPhi %%uchar %%total %%before %%new %%latch\n%%stays = %s %%bool %%i %%end\n"
        "OpLoopMerge %%after %%latch None\nOpBranchConditional %%stays %%body %%after\n"
        "%%body = OpLabel\n%%scaled = OpIMul %%uchar %%i %%%s\n%%x = %s %%uchar %%first %%scaled\n"
        "%%a = %s %%bool %%x %%low\n%%b = %s %%bool %%high %%x\n%%both = %s %%bool %%a %%b\n"
        "%%mixed = OpBitwiseXor %%uchar %%x %%i\n%%tripled = OpIMul %%uchar %%h %%uchar_3\n"
        "%%sum = OpIAdd %%uchar %%tripled %%mixed\n%%new = OpSelect %%uchar %%both %s\n"
        "OpBranch %%latch\n%%latch = OpLabel\n%%next = OpIAdd %%uchar %%i %%uchar_1\n"
        "OpBranch %%head\n%%after = OpLabel\nOpBranch %%left\n%%left = OpLabel\n"
        "OpBranchConditional %%again %%outer %%done\n%%done = OpLabel\n"
        "%%result = OpCopyObject %%uchar %%h ; gives: *",
        ends[below(COUNT_OF(ends))], factors[below(COUNT_OF(factors))],
        below(3) ? "OpIAdd" : "OpISub", any_ordering(), any_ordering(),
        below(2) ? "OpLogicalAnd" : "OpLogicalOr", below(2) ? "%sum %h" : "%h %sum");
}

TEST(a_loop_with_new_limits_gives_the_same_result) {
    for (unsigned trial = 0; trial < 60 * effort; trial++) {
        char *text = draw_loop();
        Visit visit = visit_function(text, check_limits, NULL);
        assert_string_equal(visit.reason, "");
        free(text);
    }
    print_message("%u loops got new limits, which halved %u runs\n", loops_moved, runs_shortened);
    assert_true(loops_moved > 15 * effort && runs_shortened > 1000 * effort);
}

int main(int argc, char **argv) {
    effort = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_with_new_limits_gives_the_same_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
