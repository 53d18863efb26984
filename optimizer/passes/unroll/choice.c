/* Which loops to unroll: those that the source marks, those whose counter is all that keeps a local
 * array in memory, and those that baked values decide. Outer loops go first. */
#include "passes/unroll/choice.h"

#include "analysis/execution.h"
#include "cloning/clone.h"
#include "passes/passes.h"
#include "rules/fold.h"

enum {
    MAX_INDEX_DEPTH = 5
};

typedef struct Chooser {
    Module *m;
    Function *function;
    Execution execution;
    uint32_t *size_before; /* per block, the instructions in all earlier blocks */
    uint32_t *trips;       /* per header: 0 until asked, NONE if it cannot be unrolled */
    bool *is_chosen;

    Id counter; /* the phi whose step is being examined */
} Chooser;

static uint32_t construct_size(const Chooser *c, const Block *header) {
    return c->size_before[header->merge] - c->size_before[header->position];
}

static uint32_t loop_control(const Module *m, const Block *header) {
    return literal(m, merge_of(m, header->label), 2);
}

/* A continue becomes a break out of a switch, which it cannot be from inside another switch. */
static bool continues_from_switch(Chooser *c, const Block *header) {
    const Block *blocks = c->function->blocks;
    for_each_predecessor (c->function, source, &blocks[header->continue_target]) {
        for (const Block *at = source; at->position > header->position && at->header != NONE;
             at = &blocks[at->header]) {
            spend(c->m, 1);
            if (opcode(c->m, terminator_of(c->m, at->label)) == SpvOpSwitch)
                return true;
        }
    }
    return false;
}

static uint32_t trips_of(Chooser *c, const Block *header) {
    uint32_t *trips = &c->trips[header->position];
    if (*trips)
        return *trips;
    if (!(loop_control(c->m, header) & SpvLoopControlDontUnrollMask) &&
        !c->function->blocks[header->continue_target].is_merge &&
        can_move_branch_out_of_header(c->function, header) && !continues_from_switch(c, header))
        *trips = count_trips(&c->execution, header, MAX_TRIPS);
    if (!*trips)
        *trips = NONE;
    return *trips;
}

static bool is_counted(Chooser *c, Id index, uint32_t depth, IdList *loops);

static bool is_counted_table_read(Chooser *c, Id chain, uint32_t depth, IdList *loops) {
    Module *m = c->m;
    Id table = operand(m, chain, 0);
    if (!is_access_chain(m, chain) || !has_flag(m, table, FLAG_TABLE))
        return false;
    for (uint32_t i = 1; i < operand_count(m, chain); i++)
        if (!is_counted(c, operand(m, chain, i), depth, loops))
            return false;
    return true;
}

/* Whether a value is computed from constants and loop counters alone. Lists their loops. */
static bool is_counted(Chooser *c, Id index, uint32_t depth, IdList *loops) {
    Module *m = c->m;
    Operation operation;
    spend(m, 1);
    if (is_constant(m, index))
        return true;
    if (opcode(m, index) == SpvOpPhi) {
        const Block *header = block_holding(m, c->function, index);
        if (!is_loop_header(header) || trips_of(c, header) == NONE)
            return false;
        if (index == c->counter)
            return true;
        push(m, loops, header->position);
        Id outer_counter = c->counter;
        c->counter = index;
        bool steps_by_itself =
            !outer_counter &&
            is_counted(c, phi_value_from(m, index, latch_of(c->function, header)->label),
                       MAX_INDEX_DEPTH, loops);
        c->counter = outer_counter;
        return steps_by_itself &&
               is_constant(m, phi_value_from(m, index, preheader_of(c->function, header)->label));
    }
    if (depth && opcode(m, index) == SpvOpLoad)
        return is_counted_table_read(c, operand(m, index, 0), depth - 1, loops);
    if (!depth || !describe_operation(m, index, &operation))
        return false;
    for (uint32_t i = 0; i < operation.count; i++)
        if (!is_counted(c, operation.arguments[i], depth - 1, loops))
            return false;
    return true;
}

/* Whether unrolling the listed loops, from `first` on, makes this chain's indices constants. */
static bool can_resolve_chain(Chooser *c, Id chain, IdList *loops) {
    Module *m = c->m;
    uint32_t first = loops->count;
    for (uint32_t i = 1; i < operand_count(m, chain); i++)
        if (!is_counted(c, operand(m, chain, i), MAX_INDEX_DEPTH, loops))
            return false;
    uint64_t copies = 1, size = 0;
    const Block *block = block_holding(m, c->function, chain);
    for (uint32_t i = first; i < loops->count && copies <= MAX_SIZE_FOR_ARRAY; i++) {
        const Block *header = &c->function->blocks[loops->items[i]];
        if (!construct_contains(header, block))
            return false;
        bool is_repeat = false;
        for (uint32_t j = first; j < i; j++)
            is_repeat |= loops->items[j] == loops->items[i];
        copies *= is_repeat ? 1 : trips_of(c, header) - (trips_of(c, header) > 1);
        size = size > construct_size(c, header) ? size : construct_size(c, header);
    }
    return copies * size <= MAX_SIZE_FOR_ARRAY;
}

static void choose_for_array(Chooser *c, const Locals *locals, const Local *local) {
    Module *m = c->m;
    /* A table that is never written costs no registers, and drivers keep it in constant memory. */
    if (local->escapes || !local->has_dynamic_index || !local->store_count ||
        local->is_copied_to_memory || !has_flag(m, local->type, FLAG_PLAIN) ||
        scalar_count(m, local->type) > MAX_ARRAY_SCALARS)
        return;
    IdList loops = {0};
    for_each_use (use, locals, local)
        if (is_access_chain(m, use) && !can_resolve_chain(c, use, &loops))
            return;
    while (loops.count)
        c->is_chosen[pop(&loops)] = true;
}

/* In an ubershader, a counter may pick the baked bits that say which features run. */
static void choose_for_branch(Chooser *c, const Block *block) {
    Module *m = c->m;
    Id merge = merge_of(m, block->label);
    IdList loops = {0};
    if (opcode(m, merge) == SpvOpSelectionMerge && block->loop != NONE &&
        construct_size(c, block) >= SMALLEST_FEATURE &&
        is_counted(c, operand(m, terminator_of(m, block->label), 0), MAX_INDEX_DEPTH, &loops))
        while (loops.count)
            c->is_chosen[pop(&loops)] = true;
}

static bool asks_for_unrolling(const Module *m, const Block *block) {
    return is_loop_header(block) && loop_control(m, block) & SpvLoopControlUnrollMask;
}

/* Baked bounds make such loops, and one copy of the body is no growth. */
static bool runs_at_most_once(Chooser *c, const Block *block) {
    return has_known_values(c->m) && is_loop_header(block) && count_trips(&c->execution, block, 2);
}

static bool is_left_to_driver(Chooser *c, const Block *header) {
    const Module *m = c->m;
    return (has_known_values(m) || m->input.has_spec_constants) &&
           m->input.instructions > SMALLEST_TUNED_KERNEL && asks_for_unrolling(m, header);
}

/* Leaves only outermost loops chosen, within the budget. Returns whether there are any. */
static bool settle_choice(Chooser *c, const Locals *locals) {
    Module *m = c->m;
    for (uint32_t i = 0; i < locals->count && is_enabled(m, PASS_SSA); i++)
        choose_for_array(c, locals, &locals->items[i]);
    if (has_known_values(m))
        for_each_block (m, block, c->function)
            choose_for_branch(c, block);
    uint32_t taken_until = 0;
    for_each_block (m, block, c->function) {
        bool *is_chosen = &c->is_chosen[block->position];
        *is_chosen = block->position >= taken_until &&
                     (*is_chosen || asks_for_unrolling(m, block) || runs_at_most_once(c, block)) &&
                     trips_of(c, block) != NONE;
        if (!*is_chosen)
            continue;
        int64_t size = (int64_t)(trips_of(c, block) - 1) * construct_size(c, block);
        *is_chosen = !is_left_to_driver(c, block) && size <= m->budgets.unrolling &&
                     m->row_count + size < m->budgets.rows;
        if (*is_chosen) {
            m->budgets.unrolling -= size;
            taken_until = block->merge;
        }
    }
    return taken_until;
}

static bool has_candidate(Module *m, Function *function) {
    for_each_block (m, block, function)
        if (asks_for_unrolling(m, block))
            return true;
    return function->has_loops && (has_known_values(m) || has_variables(m, function));
}

LoopChoice choose_loops_to_unroll(Module *m, Function *function, const Locals *locals) {
    if (!has_candidate(m, function))
        return (LoopChoice){0};
    uint32_t count = function->block_count;
    Chooser c = {.m = m,
                 .function = function,
                 .execution = start_execution(m, function, false),
                 .size_before = scratch_array(m, uint32_t, count + 1),
                 .trips = scratch_array(m, uint32_t, count),
                 .is_chosen = scratch_array(m, bool, count)};
    for_each_block (m, block, function) {
        c.size_before[block->position + 1] = c.size_before[block->position];
        for_each_inst (m, inst, block->label)
            c.size_before[block->position + 1]++;
    }
    return (LoopChoice){settle_choice(&c, locals) ? c.is_chosen : NULL, c.trips};
}
