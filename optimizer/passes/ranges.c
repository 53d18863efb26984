/* Removes the clamps, comparisons, masks and remainders that the ranges of their operands decide,
 * and makes signed operations on natural numbers unsigned. */
#include "analysis/effects.h"
#include "analysis/inference.h"
#include "passes/passes.h"
#include "rules/rules.h"

typedef struct Site {
    const Ranges *ranges;
    const Fact *facts;
    Id inst;
    Shape shape;
} Site;

static Scalar argument_at(const Site *s, uint32_t index, uint32_t lane) {
    return argument_of(s->ranges->m, (Scalar){s->inst, lane}, index);
}

/* In every lane, as with all the questions here. */
static bool are_in_order(const Site *s, uint32_t left, Ordering ordering, uint32_t right) {
    for (uint32_t lane = 0; lane < s->shape.lanes; lane++) {
        Fact claim = {argument_at(s, left, lane), argument_at(s, right, lane),
                      .ordering = ordering};
        if (!truth_of(s->ranges, s->facts, &claim).ones)
            return false;
    }
    return true;
}

static bool is_at_least(const Site *s, uint32_t index, int64_t bound) {
    for (uint32_t lane = 0; lane < s->shape.lanes; lane++) {
        Range range = range_given(s->ranges, s->facts, argument_at(s, index, lane));
        if (least_signed(&range) < bound)
            return false;
    }
    return true;
}

static bool keeps_all_bits_of(const Site *s, uint32_t index) {
    for (uint32_t lane = 0; lane < s->shape.lanes; lane++) {
        Range kept = range_given(s->ranges, s->facts, argument_at(s, index, lane));
        Range mask = range_given(s->ranges, s->facts, argument_at(s, !index, lane));
        if ((kept.zeros | mask.ones) != low_bits(kept.width))
            return false;
    }
    return true;
}

static uint32_t first_that_holds(bool first, bool second) {
    if (first)
        return 0;
    return second ? 1 : NONE;
}

/* The argument that the operation gives back unchanged, or NONE. */
static uint32_t unchanged_argument(const Site *s, uint32_t code) {
    bool is_signed = code == GLSL(SMin) || code == GLSL(SMax) || code == GLSL(SClamp);
    Ordering at_most = {AT_MOST, is_signed};
    switch (code) {
    case GLSL(UMin):
    case GLSL(SMin):
        return first_that_holds(are_in_order(s, 0, at_most, 1), are_in_order(s, 1, at_most, 0));
    case GLSL(UMax):
    case GLSL(SMax):
        return first_that_holds(are_in_order(s, 1, at_most, 0), are_in_order(s, 0, at_most, 1));
    case GLSL(UClamp):
    case GLSL(SClamp):
        return are_in_order(s, 1, at_most, 0) && are_in_order(s, 0, at_most, 2) ? 0 : NONE;
    case GLSL(SAbs):
        return is_at_least(s, 0, 0) ? 0 : NONE;
    case SpvOpUMod:
        return are_in_order(s, 0, (Ordering){BELOW, UNSIGNED}, 1) ? 0 : NONE;
    case SpvOpBitwiseAnd:
        return first_that_holds(keeps_all_bits_of(s, 0), keeps_all_bits_of(s, 1));
    default:
        return NONE;
    }
}

static Id decided_constant(const Site *s) {
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < s->shape.lanes; lane++) {
        const Range *range = range_in_table(s->ranges, (Scalar){s->inst, lane});
        if (!range || !is_single(range))
            return 0;
        bits[lane] = range->in[UNSIGNED].low;
    }
    return make_constant(s->ranges->m, type_of(s->ranges->m, s->inst), bits);
}

/* Unsigned division wants unsigned types throughout. */
static Id divide_unsigned(Module *m, const Site *s, uint32_t op) {
    Id type = declare(m, SpvOpTypeInt, 0, OPERANDS(s->shape.width, 0)), terms[2];
    if (s->shape.lanes > 1)
        type = declare(m, SpvOpTypeVector, 0, OPERANDS(type, s->shape.lanes));
    for (uint32_t i = 0; i < 2; i++)
        terms[i] = emit(m, s->inst, SpvOpBitcast, type, OPERANDS(operand(m, s->inst, i)));
    return emit(m, s->inst, op, type, (Operands){terms, 2});
}

/* A value with the same bits as the instruction's, or 0. */
static Id simpler_value(Module *m, const Site *s) {
    uint32_t code = operation_of(m, (Scalar){s->inst, 0});
    Id constant = decided_constant(s);
    if (constant)
        return constant;
    uint32_t index = unchanged_argument(s, code);
    if (index != NONE)
        return operand(m, s->inst, index + (code > GLSL(Bad) ? 2 : 0));
    if (code == SpvOpShiftRightArithmetic && is_at_least(s, 0, 0))
        return emit(m, s->inst, SpvOpShiftRightLogical, type_of(m, s->inst),
                    OPERANDS(operand(m, s->inst, 0), operand(m, s->inst, 1)));
    bool divides = code == SpvOpSDiv || code == SpvOpSRem || code == SpvOpSMod;
    if (divides && is_at_least(s, 0, 0) && is_at_least(s, 1, 1))
        return divide_unsigned(m, s, code == SpvOpSDiv ? SpvOpUDiv : SpvOpUMod);
    return 0;
}

/* A comparison from further up may be decided here. */
static bool decide_condition(Module *m, const Site *s) {
    Id condition = operand(m, s->inst, 0);
    if (is_constant(m, condition) || parent_of(m, condition) == parent_of(m, s->inst) ||
        shape_of(m, condition).lanes != 1)
        return false;
    Range truth = truth_given(s->ranges, s->facts, scalar_of(m, condition, 0));
    if (!is_single(&truth))
        return false;
    Id constant = make_bool(m, truth.ones);
    set_operand(m, s->inst, 0, constant);
    return true;
}

/* In a loop of one round a counter's next value is a constant, but a driver needs the sum to see
 * that it can unroll. */
static bool steps_counter(Module *m, Function *function, const Block *block, Id inst) {
    Scalar sum = scalar_of(m, inst, 0);
    uint32_t code = code_of(m, sum.value);
    if (block->loop == NONE || (code != SpvOpIAdd && code != SpvOpISub))
        return false;
    const Block *header = &function->blocks[block->loop];
    for (uint32_t side = 0; side < 2; side++) {
        Scalar counter = argument_of(m, sum, side);
        if (opcode(m, counter.value) != SpvOpPhi || parent_of(m, counter.value) != header->label)
            continue;
        Id next = phi_value_from(m, counter.value, latch_of(function, header)->label);
        if (is_same_scalar(scalar_of(m, next, counter.lane), sum))
            return true;
    }
    return false;
}

bool apply_ranges(Module *m, Function *function, const Ranges *ranges) {
    if (!applies_ranges(m))
        return false;
    /* Replacing waits until the end: the facts name values as they were. */
    IdList replacements = {0};
    bool changed = false;
    for_each_block (m, block, function) {
        for_each_inst (m, inst, block->label) {
            Site s = {ranges, ranges->conditions[block->position].on_entry, inst,
                      shape_of(m, inst)};
            if (opcode(m, inst) == SpvOpSelect || opcode(m, inst) == SpvOpBranchConditional)
                changed |= decide_condition(m, &s);
            bool is_ranged = range_in_table(ranges, (Scalar){inst, 0}) &&
                             type_has_flag(m, inst, FLAG_PLAIN) && is_removable(m, inst) &&
                             !steps_counter(m, function, block, inst);
            Id value = is_ranged ? simpler_value(m, &s) : 0;
            if (value) {
                m->outcome.savings.clamps_in_loops += block->loop != NONE && glsl_function(m, inst);
                push(m, &replacements, inst);
                push(m, &replacements, value);
            }
        }
    }
    for (uint32_t i = 0; i < replacements.count; i += 2) {
        Id inst = replacements.items[i], value = same_bits_as(m, inst, replacements.items[i + 1]);
        if (value != inst)
            replace(m, inst, value);
    }
    if (changed || replacements.count)
        record_fired(m, PASS_RANGES);
    return changed || replacements.count;
}
