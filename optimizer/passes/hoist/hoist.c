/* Moves what a loop does not change out of it, also from below branches and out of whole nests.
 * Each value that the loop still reads then takes registers all through it, so those that save the
 * most for their registers go first. */
#include "analysis/cost.h"
#include "analysis/invariance.h"
#include "analysis/pressure.h"
#include "analysis/rounding.h"
#include "analysis/scalars.h"
#include "passes/hoist/move.h"
#include "passes/passes.h"

#include <stdlib.h>

/* A note holds these, and above them a count of uses. */
enum {
    IS_WANTED = 1,  /* something that cannot go as far reads it */
    IS_TIED = 2,    /* it is part of a float expression that stays */
    IS_ROUNDED = 4, /* it is the result of free float arithmetic, or a copy of one */
    ONE_USE = 8,
    COST_SCALE = 16 /* so that a cost can be shared among users */
};

typedef struct Candidate {
    Id value;
    uint32_t depth, registers, order;
    uint64_t gain;
} Candidate;

typedef struct Hoister {
    Module *m;
    const Loops *loops;
    Invariance invariance;
    Pressure pressure;
    Notes *marks, *costs; /* a value's cost includes its share of its operands' */
    Candidate *candidates;
    uint32_t count;
} Hoister;

static bool passes_floats_on(const Module *m, Id inst) {
    return may_be_move(m, inst) || opcode(m, inst) == SpvOpFNegate;
}

static void count_uses(Hoister *h, Id inst) {
    Module *m = h->m;
    bool is_rounded = rounds_freely(m, inst);
    for_each_id_operand (m, i, inst) {
        Id value = id_operand(m, inst, i);
        set_note(h->marks, value, note(h->marks, value) + ONE_USE);
        is_rounded |= note(h->marks, value) & IS_ROUNDED && passes_floats_on(m, inst);
    }
    if (is_rounded)
        add_note_bits(h->marks, inst, IS_ROUNDED);
}

/* A driver fuses and regroups the float operations that it sees side by side, so an expression
 * stays if an operation that must stay rounds its result again. */
static void mark_operands(Hoister *h, const Loop *loop, Id user) {
    Module *m = h->m;
    bool is_tied = note(h->marks, user) & IS_TIED;
    uint32_t depth = is_tied ? loop->depth : least_depth(&h->invariance, user, loop);
    bool ties = rounds_freely(m, user) || (is_tied && passes_floats_on(m, user));
    for_each_id_operand (m, i, user) {
        Id value = id_operand(m, user, i);
        if (!is_loop_invariant(&h->invariance, value) ||
            least_depth(&h->invariance, value, loop) >= depth)
            continue;
        if (!ties || !(note(h->marks, value) & IS_ROUNDED))
            add_note_bits(h->marks, value, IS_WANTED);
        else if (depth == loop->depth)
            add_note_bits(h->marks, value, IS_TIED);
    }
}

/* Such a branch is taken in every round or in none, and then all that left it is wasted. */
static bool is_switched_by_uniform(const Hoister *h, const Block *header) {
    Id branch = terminator_of(h->m, header->label);
    const Loop *loop = h->loops->around[header->position];
    return !is_loop_header(header) && !note(h->pressure.divergent, branch) &&
           least_depth(&h->invariance, operand(h->m, branch, 0), loop) < loop->depth;
}

static void consider(Hoister *h, const Loop *loop, Id inst, uint32_t floor) {
    Module *m = h->m;
    uint32_t depth = least_depth(&h->invariance, inst, loop);
    uint64_t cost = (uint64_t)cost_of(m, inst) * COST_SCALE;
    for_each_id_operand (m, i, inst) {
        Id value = id_operand(m, inst, i);
        uint32_t marks = note(h->marks, value), uses = marks / ONE_USE;
        add_note_bits(h->marks, inst, marks & IS_TIED);
        if (uses && (!(marks & IS_WANTED) || may_be_move(m, inst)))
            cost += note(h->costs, value) / uses;
    }
    set_note(h->costs, inst, cost < UINT16_MAX ? (uint32_t)cost : UINT16_MAX);
    depth = floor > depth ? floor : depth;
    if ((note(h->marks, inst) & (IS_WANTED | IS_TIED)) != IS_WANTED || depth >= loop->depth)
        return;
    uint32_t registers = registers_of(&h->pressure, inst);
    uint64_t gain = note(h->costs, inst) * (loop->weight - loop_at_depth(loop, depth)->weight);
    if (!gain)
        return;
    h->candidates[h->count] =
        (Candidate){inst, depth, registers, h->count, gain / (registers ? registers : 1)};
    h->count++;
}

/* Returns how many values could leave their loop. */
static uint32_t mark_values(Hoister *h) {
    Module *m = h->m;
    Function *function = h->loops->function;
    const Loop **around = h->loops->around;
    uint32_t invariants = 0;
    for_each_block (m, block, function) {
        if (!around[block->position]->depth)
            continue;
        for_each_inst (m, inst, block->label) {
            count_uses(h, inst);
            invariants += is_loop_invariant(&h->invariance, inst);
        }
    }
    for (uint32_t at = function->block_count; at-- > 0;)
        if (around[at]->depth)
            for_each_inst_reverse (m, inst, function->blocks[at].label)
                mark_operands(h, around[at], inst);
    return invariants;
}

static void find_candidates(Hoister *h) {
    Module *m = h->m;
    Function *function = h->loops->function;
    const Loop **around = h->loops->around;
    uint32_t *floors = scratch_array(m, uint32_t, function->block_count);
    for_each_block (m, block, function) {
        const Loop *loop = around[block->position];
        if (!loop->depth)
            continue;
        uint32_t *floor = &floors[block->position];
        if (block->header != NONE && is_switched_by_uniform(h, &function->blocks[block->header]))
            *floor = around[block->header]->depth;
        else if (block->header != NONE)
            *floor = floors[block->header];
        for_each_inst (m, inst, block->label)
            if (is_loop_invariant(&h->invariance, inst))
                consider(h, loop, inst, is_left_to_unrolling(loop, block) ? loop->depth : *floor);
    }
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Out of as many loops as have registers to spare. */
static bool hoist_candidate(Hoister *h, const Candidate *candidate) {
    const Loop *own = loop_around(h->loops, candidate->value);
    for (uint32_t depth = candidate->depth; depth < own->depth; depth++) {
        const Loop *loop = loop_at_depth(own, depth + 1);
        if (take_registers(&h->pressure, loop, candidate->registers)) {
            h->m->outcome.savings.work += move_out_of_loop(h->loops, loop, candidate->value);
            return true;
        }
    }
    return false;
}

bool hoist_invariants(Module *m, Function *function, const Loops *loops) {
    (void)function;
    if (!is_enabled(m, PASS_HOIST))
        return false;
    Hoister h = {m, loops, .invariance = find_invariance(loops)};
    h.pressure = find_pressure(loops);
    h.marks = open_notes(m);
    h.costs = open_notes(m);
    uint32_t invariants = mark_values(&h);
    h.candidates = scratch_array(m, Candidate, invariants);
    find_candidates(&h);
    qsort(h.candidates, h.count, sizeof *h.candidates, compare_candidates);
    bool changed = false;
    for (uint32_t i = 0; i < h.count; i++)
        changed |= hoist_candidate(&h, &h.candidates[i]);
    if (changed)
        record_fired(m, PASS_HOIST);
    return changed;
}
