#include "passes/limits/bounds.h"

#include "analysis/effects.h"

enum {
    MAX_TESTS_TRIED = 8
};

/* Follows one round in which a test has a given result. */
typedef struct Round {
    Module *m;
    const Function *function;
    const Loop *loop;
    Notes *values; /* what a value is known to equal */
    bool *is_reached;
    Id *only_target; /* both by position, from the header on */
} Round;

static Id value_in_round(const Round *r, Id value) {
    return note(r->values, value) ? note(r->values, value) : value;
}

static bool is_known_as(const Round *r, Id inst, uint32_t index, bool truth) {
    return is_splat_of(r->m, value_in_round(r, operand(r->m, inst, index)), truth);
}

static Id phi_in_round(const Round *r, const Block *block, Id phi) {
    Id sole = 0;
    for (uint32_t i = 0; i < operand_count(r->m, phi); i += 2) {
        uint32_t from = block_of(r->m, r->function, operand(r->m, phi, i + 1))->position -
                        r->loop->header->position;
        if (!r->is_reached[from] || (r->only_target[from] && r->only_target[from] != block->label))
            continue;
        Id value = value_in_round(r, operand(r->m, phi, i));
        if (sole && sole != value)
            return 0;
        sole = value;
    }
    return sole;
}

/* 0 if it is nothing simpler. */
static Id result_in_round(const Round *r, const Block *block, Id inst) {
    Module *m = r->m;
    uint32_t op = opcode(m, inst);
    if (op == SpvOpPhi)
        return block == r->loop->header ? 0 : phi_in_round(r, block, inst);
    Id if_true = value_in_round(r, operand(m, inst, 1));
    if (op == SpvOpSelect && if_true == value_in_round(r, operand(m, inst, 2)))
        return if_true;
    for (uint32_t truth = 0; truth < 2; truth++) {
        if (op == SpvOpSelect && is_known_as(r, inst, 0, truth))
            return value_in_round(r, operand(m, inst, truth ? 1 : 2));
        if (op == SpvOpLogicalNot && is_known_as(r, inst, 0, truth))
            return make_splat(m, type_of(m, inst), !truth);
        if (op == (truth ? SpvOpLogicalOr : SpvOpLogicalAnd) &&
            (is_known_as(r, inst, 0, truth) || is_known_as(r, inst, 1, truth)))
            return make_splat(m, type_of(m, inst), truth);
    }
    /* A select of vectors has its condition in each lane. */
    if (op == SpvOpCompositeConstruct && shape_of(m, inst).kind == KIND_BOOL) {
        Id lane = value_in_round(r, operand(m, inst, 0));
        for (uint32_t i = 1; i < operand_count(m, inst); i++)
            if (value_in_round(r, operand(m, inst, i)) != lane)
                return 0;
        if (is_constant(m, lane) && shape_of(m, lane).lanes == 1)
            return make_splat(m, type_of(m, inst), lane_bits(m, lane, 0));
    }
    return 0;
}

/* Returns whether the block has no effect and stays in the loop. */
static bool pass_through(Round *r, const Block *block) {
    Module *m = r->m;
    const Block *header = r->loop->header;
    Id branch = terminator_of(m, block->label);
    for (Id inst = next_of(m, block->label); inst != end_of_body(m, block->label);
         inst = next_of(m, inst)) {
        if (!is_removable(m, inst))
            return false;
        if (!note(r->values, inst))
            set_note(r->values, inst, result_in_round(r, block, inst));
    }
    Id *only = &r->only_target[block->position - header->position];
    for (uint32_t truth = 0; truth < 2 && opcode(m, branch) == SpvOpBranchConditional; truth++)
        if (is_known_as(r, branch, 0, truth))
            *only = operand(m, branch, truth ? 1 : 2);
    for_each_successor (r->function, successor, block) {
        if (*only && *only != successor->label)
            continue;
        if (!construct_contains(header, successor))
            return false;
        r->is_reached[successor->position - header->position] = true;
    }
    return block->successor_count;
}

/* Whether a round that fails the test changes nothing but the counter. */
static bool skips_round(const Loops *loops, const Loop *loop, const BoundedLoop *found,
                        const BoundsTest *bound) {
    Module *m = loops->m;
    Scope scope = enter_scope(m);
    const Block *header = loop->header;
    uint32_t count = header->merge - header->position;
    Round r = {m,
               loops->function,
               loop,
               open_notes(m),
               scratch_array(m, bool, count),
               scratch_array(m, Id, count)};
    set_note(r.values, found->end.test, make_bool(m, found->end.passes_if));
    set_note(r.values, bound->test, make_bool(m, !bound->passes_if));
    r.is_reached[0] = true;
    bool skips = true;
    for_each_block_in (block, loop)
        if (skips && r.is_reached[block->position - header->position])
            skips = pass_through(&r, block);
    for_each_phi (m, phi, header->label)
        if (phi != found->counter)
            skips &= value_in_round(&r, phi_value_from(m, phi, loop->latch->label)) == phi;
    leave_scope(m, scope);
    return skips;
}

/* Reads the test, when it has this result, as a bound on a value from inside the loop. */
static bool read_bound(const Loops *loops, const Loop *loop, Id test, bool truth, Scalar *value,
                       BoundsTest *bound) {
    Module *m = loops->m;
    Fact fact;
    if (shape_of(m, test).lanes != 1 || !read_comparison(m, (Scalar){test, 0}, &fact))
        return false;
    if (!truth)
        fact = denial_of(&fact);
    bool is_upper = is_inside_loop(loops, loop, fact.left.value);
    *value = is_upper ? fact.left : fact.right;
    *bound = (BoundsTest){test, truth, is_upper, fact.ordering, is_upper ? fact.right : fact.left};
    return (fact.ordering.relation == BELOW || fact.ordering.relation == AT_MOST) &&
           is_inside_loop(loops, loop, value->value) &&
           !is_inside_loop(loops, loop, bound->limit.value) &&
           opcode(m, bound->limit.value) != SpvOpUndef;
}

static bool find_counter(const Loops *loops, const Loop *loop, BoundedLoop *found) {
    Module *m = loops->m;
    Id branch = terminator_of(m, loop->header->label);
    Id merge = loops->function->blocks[loop->header->merge].label;
    bool stays_if = operand(m, branch, 2) == merge;
    Scalar counter;
    Linear linear;
    uint64_t step;
    if (opcode(m, branch) != SpvOpBranchConditional ||
        stays_if == (operand(m, branch, 1) == merge) ||
        !read_bound(loops, loop, operand(m, branch, 0), stays_if, &counter, &found->end) ||
        !found->end.is_upper || shape_of(m, counter.value).lanes != 1 ||
        !find_linear(loops, loop, counter, &linear))
        return false;
    const LinearNode *node = &linear.nodes[linear.count - 1];
    found->counter = counter.value;
    return node->kind == LINEAR_COUNTER && !node->counts_down &&
           read_scalar(m, linear.nodes[node->right].value, &step) && step == 1;
}

/* Such as a cooperative matrix, whose very sums and copies take the whole subgroup. */
static bool is_opaque(const Module *m, Id value) {
    return type_of(m, value) && !type_has_flag(m, value, FLAG_STORABLE | FLAG_HANDLE) &&
           opcode(m, type_of(m, value)) != SpvOpTypePointer;
}

/* Invocations will skip different rounds, and so run a round in other company than before. Only
 * what reads, or writes the invocation's own memory, cannot tell. */
static bool minds_its_company(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    Id pointer = operand(m, inst, 0);
    if (is_opaque(m, op == SpvOpStore ? operand(m, inst, 1) : inst))
        return true;
    if (op == SpvOpStore)
        return !is_own_memory(m, pointer);
    if (op == SpvOpLoad)
        return literal(m, inst, 1) & SpvMemoryAccessVolatileMask ||
               (m->input.has_volatile && may_be_volatile(m, pointer));
    if (op == SpvOpImageRead)
        return !is_removable(m, inst);
    if (is_pure(m, inst))
        return picks_descriptor(m, inst);
    return op != SpvOpPhi && op != SpvOpSelectionMerge && op != SpvOpLoopMerge &&
           first_target(m, inst) == NONE && op != SpvOpReturn && op != SpvOpReturnValue &&
           op != SpvOpUnreachable;
}

static void try_test(const Loops *loops, const Loop *loop, Id test, BoundedLoop *found) {
    for (uint32_t truth = 0; truth < 2 && found->count < MAX_BOUNDS; truth++) {
        BoundsTest *bound = &found->bounds[found->count];
        Scalar value;
        if (!read_bound(loops, loop, test, truth, &value, bound) ||
            width_of(loops->m, value) != shape_of(loops->m, found->counter).width ||
            (found->count ? !is_same_scalar(value, found->value)
                          : !find_linear(loops, loop, value, &found->linear)))
            return;
        if (skips_round(loops, loop, found, bound)) {
            found->value = value;
            found->count++;
            return;
        }
    }
}

bool find_bounded_loop(const Loops *loops, const Loop *loop, BoundedLoop *found) {
    Module *m = loops->m;
    found->count = 0;
    if (!find_counter(loops, loop, found))
        return false;
    Id tests[MAX_TESTS_TRIED];
    uint32_t count = 0;
    for_each_block_in (block, loop) {
        if (block != loop->header && is_loop_header(block))
            return false;
        for_each_inst (m, inst, block->label) {
            if (minds_its_company(m, inst))
                return false;
            /* The header runs once more than the rest, with the value out of bounds. */
            if (is_integer_comparison(opcode(m, inst)) && block != loop->header &&
                count < MAX_TESTS_TRIED)
                tests[count++] = inst;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        try_test(loops, loop, tests[i], found);
    return found->count;
}
