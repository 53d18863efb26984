/* Unrolls a loop completely where the source asks for it, or where its counter is all that keeps a
 * local array in memory. The loop stays as a construct that runs once, so that breaks keep their
 * target, and each iteration gets such a construct for its continues. Outer loops go first. */
#include "analysis/locals.h"
#include "analysis/trips.h"
#include "cloning/clone.h"
#include "cloning/demote.h"
#include "passes/passes.h"
#include "rules/evaluate.h"

enum {
    MAX_TRIPS = 129,
    MAX_SIZE_FOR_ARRAY = 1024, /* instructions after unrolling */
    MAX_ARRAY_SCALARS = 128,
    MAX_INDEX_DEPTH = 5,
    SMALL_MODULE = 400,
    SMALLEST_FEATURE = 8, /* instructions in a selection worth deciding */
};

typedef struct Unroller {
    Module *m;
    Function *function;
    uint32_t *size_before; /* per block, the instructions in all earlier blocks */
    uint32_t *trips;       /* per header: 0 until asked, NONE if it cannot be unrolled */
    bool *is_chosen;

    Id counter; /* the phi whose step is being examined */
} Unroller;

static uint32_t construct_size(const Unroller *u, const Block *header) {
    return u->size_before[header->merge] - u->size_before[header->position];
}

static uint32_t loop_control(const Module *m, const Block *header) {
    return literal(m, merge_of(m, header->label), 2);
}

/* A continue becomes a break out of a switch, which it cannot be from inside another switch. */
static bool continues_from_switch(Unroller *u, const Block *header) {
    const Block *blocks = u->function->blocks;
    for_each_predecessor (u->function, source, &blocks[header->continue_target]) {
        for (const Block *at = source; at->position > header->position && at->header != NONE;
             at = &blocks[at->header]) {
            spend(u->m, 1);
            if (opcode(u->m, terminator_of(u->m, at->label)) == SpvOpSwitch)
                return true;
        }
    }
    return false;
}

static uint32_t trips_of(Unroller *u, const Block *header) {
    uint32_t *trips = &u->trips[header->position];
    if (*trips)
        return *trips;
    if (!(loop_control(u->m, header) & SpvLoopControlDontUnrollMask) &&
        !u->function->blocks[header->continue_target].is_merge &&
        can_move_branch_out_of_header(u->function, header) && !continues_from_switch(u, header))
        *trips = count_trips(u->m, u->function, header, MAX_TRIPS);
    return *trips = *trips ? *trips : NONE;
}

static bool is_counted(Unroller *u, Id index, uint32_t depth, IdList *loops);

static bool is_counted_table_read(Unroller *u, Id chain, uint32_t depth, IdList *loops) {
    Module *m = u->m;
    Id table = operand(m, chain, 0);
    if (!is_access_chain(m, chain) || !has_flag(m, table, FLAG_TABLE))
        return false;
    for (uint32_t i = 1; i < operand_count(m, chain); i++)
        if (!is_counted(u, operand(m, chain, i), depth, loops))
            return false;
    return true;
}

/* Whether a value is computed from constants and loop counters alone. Lists their loops. */
static bool is_counted(Unroller *u, Id index, uint32_t depth, IdList *loops) {
    Module *m = u->m;
    Operation operation;
    spend(m, 1);
    if (is_constant(m, index))
        return true;
    if (opcode(m, index) == SpvOpPhi) {
        const Block *header = block_holding(m, u->function, index);
        if (!is_loop_header(header) || trips_of(u, header) == NONE)
            return false;
        if (index == u->counter)
            return true;
        push(m, loops, header->position);
        Id outer_counter = u->counter;
        u->counter = index;
        bool steps_by_itself =
            !outer_counter &&
            is_counted(u, phi_value_from(m, index, latch_of(u->function, header)->label),
                       MAX_INDEX_DEPTH, loops);
        u->counter = outer_counter;
        return steps_by_itself &&
               is_constant(m, phi_value_from(m, index, preheader_of(u->function, header)->label));
    }
    if (depth && opcode(m, index) == SpvOpLoad)
        return is_counted_table_read(u, operand(m, index, 0), depth - 1, loops);
    if (!depth || !describe_operation(m, index, &operation))
        return false;
    for (uint32_t i = 0; i < operation.count; i++)
        if (!is_counted(u, operation.arguments[i], depth - 1, loops))
            return false;
    return true;
}

/* Whether unrolling the listed loops, from `first` on, makes this chain's indices constants. */
static bool can_resolve_chain(Unroller *u, Id chain, IdList *loops) {
    Module *m = u->m;
    uint32_t first = loops->count;
    for (uint32_t i = 1; i < operand_count(m, chain); i++)
        if (!is_counted(u, operand(m, chain, i), MAX_INDEX_DEPTH, loops))
            return false;
    uint64_t copies = 1, size = 0;
    const Block *block = block_holding(m, u->function, chain);
    for (uint32_t i = first; i < loops->count && copies <= MAX_SIZE_FOR_ARRAY; i++) {
        const Block *header = &u->function->blocks[loops->items[i]];
        if (!construct_contains(header, block))
            return false;
        bool is_repeat = false;
        for (uint32_t j = first; j < i; j++)
            is_repeat |= loops->items[j] == loops->items[i];
        copies *= is_repeat ? 1 : trips_of(u, header) - (trips_of(u, header) > 1);
        size = size > construct_size(u, header) ? size : construct_size(u, header);
    }
    return copies * size <= MAX_SIZE_FOR_ARRAY;
}

static void choose_for_array(Unroller *u, const Locals *locals, const Local *local) {
    Module *m = u->m;
    /* A table that is never written costs no registers, and drivers keep it in constant memory. */
    if (local->escapes || !local->has_dynamic_index || !local->store_count ||
        !has_flag(m, local->type, FLAG_PLAIN) || scalar_count(m, local->type) > MAX_ARRAY_SCALARS)
        return;
    IdList loops = {0};
    for_each_use (use, locals, local)
        if (is_access_chain(m, use) && !can_resolve_chain(u, use, &loops))
            return;
    while (loops.count)
        u->is_chosen[pop(&loops)] = true;
}

/* In an ubershader, a counter may pick the baked bits that say which features run. */
static void choose_for_branch(Unroller *u, const Block *block) {
    Module *m = u->m;
    Id merge = merge_of(m, block->label);
    IdList loops = {0};
    if (opcode(m, merge) == SpvOpSelectionMerge && block->loop != NONE &&
        construct_size(u, block) >= SMALLEST_FEATURE &&
        is_counted(u, operand(m, terminator_of(m, block->label), 0), MAX_INDEX_DEPTH, &loops))
        while (loops.count)
            u->is_chosen[pop(&loops)] = true;
}

static bool asks_for_unrolling(const Module *m, const Block *block) {
    return is_loop_header(block) && loop_control(m, block) & SpvLoopControlUnrollMask;
}

/* Baked bounds make such loops, and one copy of the body is no growth. */
static bool runs_at_most_once(Unroller *u, const Block *block) {
    return u->m->has_baked_values && is_loop_header(block) &&
           count_trips(u->m, u->function, block, 2);
}

/* A tuned kernel takes its bounds from specialization constants and marks every loop. The driver
 * sees both too, and compiles such a kernel faster if it gets the loops whole. */
static bool is_left_to_driver(Unroller *u, const Block *header) {
    const Module *m = u->m;
    return (m->has_baked_values || m->awaits_specialization) &&
           m->input_instructions > SMALL_MODULE && asks_for_unrolling(m, header);
}

/* Leaves only outermost loops chosen, within the budget. Returns whether there are any. */
static bool choose_loops(Unroller *u, const Locals *locals) {
    Module *m = u->m;
    for (uint32_t i = 0; i < locals->count && is_enabled(m, PASS_SSA); i++)
        choose_for_array(u, locals, &locals->items[i]);
    if (m->has_baked_values)
        for_each_block (m, block, u->function)
            choose_for_branch(u, block);
    uint32_t taken_until = 0;
    for_each_block (m, block, u->function) {
        bool *is_chosen = &u->is_chosen[block->position];
        *is_chosen = block->position >= taken_until &&
                     (*is_chosen || asks_for_unrolling(m, block) || runs_at_most_once(u, block)) &&
                     trips_of(u, block) != NONE;
        if (!*is_chosen)
            continue;
        int64_t size = (int64_t)(trips_of(u, block) - 1) * construct_size(u, block);

        *is_chosen = !is_left_to_driver(u, block) && size <= m->unroll_budget &&
                     m->row_count + size < m->row_budget;
        if (*is_chosen) {
            m->unroll_budget -= size;
            taken_until = block->merge;
        }
    }
    return taken_until;
}

/* Clones one iteration into `start`, and advances the header phis' values. Returns the empty block
 * where the next one starts, or 0. */
static Id clone_iteration(Unroller *u, const Block *header, Id start, IdList *carried) {
    Module *m = u->m;
    Function *function = u->function;
    clear_notes(m);
    for (uint32_t i = 0; i < carried->count; i += 2)
        set_note(m, carried->items[i], carried->items[i + 1]);
    Clone clone = {m, function, function, header->position, header->merge, .entry = start};
    clone.back_edge_target = make_block(m, function);
    if (header->continue_target != header->position) {
        clone.entry = make_block(m, function);
        Id continued = cloned_label(&clone, &function->blocks[header->continue_target]);
        emit(m, start, SpvOpSelectionMerge, 0, OPERANDS(continued, SpvSelectionControlMaskNone));
        emit(m, start, SpvOpSwitch, 0, OPERANDS(make_uint(m, 0), clone.entry));
    }
    clone_blocks(&clone);
    for (uint32_t i = 0; i < carried->count; i += 2)
        carried->items[i + 1] = cloned_value(
            m, phi_value_from(m, carried->items[i], latch_of(function, header)->label));
    return clone.takes_back_edge ? clone.back_edge_target : 0;
}

static void unroll(Unroller *u, const Block *header) {
    Module *m = u->m;
    IdList carried = {0}; /* pairs of a phi and its value in the coming iteration */
    for_each_phi (m, phi, header->label) {
        push(m, &carried, phi);
        push(m, &carried, phi_value_from(m, phi, preheader_of(u->function, header)->label));
    }
    Id first = make_block(m, u->function), next = first;
    for (uint32_t trip = 0; next && trip < u->trips[header->position]; trip++)
        next = clone_iteration(u, header, next, &carried);
    if (next)
        emit(m, next, SpvOpUnreachable, 0, NO_OPERANDS);

    Id merge = merge_of(m, header->label), never = make_dead_end(m, u->function);
    while (next_of(m, header->label) != merge)
        remove_inst(m, next_of(m, header->label));
    rewrite(m, merge, SpvOpLoopMerge,
            OPERANDS(operand(m, merge, 0), never, SpvLoopControlMaskNone));
    rewrite(m, terminator_of(m, header->label), SpvOpBranch, OPERANDS(first));
}

static bool has_candidate(Module *m, Function *function) {
    for_each_block (m, block, function)
        if (asks_for_unrolling(m, block))
            return true;
    return function->has_loops && (m->has_baked_values || has_variables(m, function));
}

bool unroll_loops(Module *m, Function *function, const Locals *locals) {
    if (!is_enabled(m, PASS_UNROLL) || !has_candidate(m, function) ||
        function->depth == HONE_MAX_NESTING)
        return false;
    uint32_t count = function->block_count;
    Unroller u = {m,
                  function,
                  scratch_array(m, uint32_t, count + 1),
                  scratch_array(m, uint32_t, count),
                  scratch_array(m, bool, count),
                  0};
    for_each_block (m, block, function) {
        u.size_before[block->position + 1] = u.size_before[block->position];
        for_each_inst (m, inst, block->label)
            u.size_before[block->position + 1]++;
    }
    if (!choose_loops(&u, locals) || !demote_loop_results(m, function, u.is_chosen))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (u.is_chosen[i])
            unroll(&u, &function->blocks[i]);
    dissolve_constructs(m, function);
    record_fired(m, PASS_UNROLL);
    return true;
}
