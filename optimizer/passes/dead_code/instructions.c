/* Everything is dead until an effect needs it. A live instruction needs its operands and the
 * construct around it; a live construct needs every branch to its ends; a store to a local variable
 * is needed only if the variable is read. A construct that nothing needs is skipped whole. */
#include "analysis/effects.h"
#include "passes/dead_code/liveness.h"
#include "passes/passes.h"

/* Above this bit, a local variable's note and each of its stores' lead to its next store. */
enum {
    LIVE = 1,
    LINK_SHIFT = 1
};

typedef struct Marking {
    Module *m;
    Function *function;
    Notes *marks;
    IdList pending;
    bool *is_construct_live; /* per header */
} Marking;

static inline void mark(Marking *k, Id inst) {
    Module *m = k->m;
    uint32_t state = note(k->marks, inst);
    if (state & LIVE)
        return;
    set_note(k->marks, inst, state | LIVE);
    if (is_in_block(m, inst))
        push(m, &k->pending, inst);
}

static void mark_branches_to(Marking *k, const Block *target) {
    for_each_predecessor (k->function, source, target)
        mark(k, terminator_of(k->m, source->label));
}

static void mark_construct(Marking *k, uint32_t position) {
    const Block *blocks = k->function->blocks;
    for (; position != NONE && !k->is_construct_live[position];
         position = blocks[position].header) {
        const Block *header = &blocks[position];
        k->is_construct_live[position] = true;
        mark(k, terminator_of(k->m, header->label));
        mark_branches_to(k, &blocks[header->merge]);
        if (is_loop_header(header)) {
            mark_branches_to(k, &blocks[header->continue_target]);
            mark_branches_to(k, header);
        }
    }
}

static void follow(Marking *k, Id inst) {
    Module *m = k->m;
    for_each_id_operand (m, i, inst)
        mark(k, id_operand(m, inst, i));
    set_note(k->marks, resolve(m, type_of(m, inst)), LIVE);
    if (opcode(m, inst) == SpvOpVariable)
        for (Id store = note(k->marks, inst) >> LINK_SHIFT; store;
             store = note(k->marks, store) >> LINK_SHIFT)
            mark(k, store);

    const Block *block = block_holding(m, k->function, inst);
    if (opcode(m, inst) == SpvOpPhi)
        mark_branches_to(k, block);
    bool belongs_to_own_construct =
        is_loop_header(block) || (block->merge != NONE && inst == terminator_of(m, block->label));
    mark_construct(k, belongs_to_own_construct ? block->position : block->header);
}

static bool defer_local_store(Marking *k, Id store) {
    Module *m = k->m;
    if (opcode(m, store) != SpvOpStore)
        return false;
    Id variable = base_of(m, operand(m, store, 0));
    if (opcode(m, variable) != SpvOpVariable || !is_in_block(m, variable) ||
        !is_plain_access(m, store))
        return false;
    set_note(k->marks, store, note(k->marks, variable));
    set_note(k->marks, variable, store << LINK_SHIFT);
    return true;
}

static void mark_effects(Marking *k, const Block *block) {
    Module *m = k->m;
    Id body_end = end_of_body(m, block->label), terminator = terminator_of(m, block->label);
    for (Id inst = next_of(m, block->label); inst != body_end; inst = next_of(m, inst))
        if (!is_removable(m, inst) && !defer_local_store(k, inst))
            mark(k, inst);
    bool leaves = first_target(m, terminator) == NONE && opcode(m, terminator) != SpvOpUnreachable;
    /* Skipping a construct that is never left would lead nowhere. */
    bool never_ends = block->merge != NONE && !k->function->blocks[block->merge].is_reachable;
    /* No construct answers for a conditional branch that is neither a break nor a header's. */
    bool is_stray = block->merge == NONE && is_conditional(m, terminator) &&
                    (block->header == NONE || block->successor_count == 1);
    if (leaves || never_ends || is_stray)
        mark(k, terminator);
}

static void sweep(Marking *k) {
    Module *m = k->m;
    Function *function = k->function;
    for (uint32_t i = 0; i < function->block_count;) {
        const Block *block = &function->blocks[i];
        Id body_end = end_of_body(m, block->label), terminator = terminator_of(m, block->label);
        for (Id inst = next_of(m, block->label); inst != body_end; inst = next_of(m, inst)) {
            if (!(note(k->marks, inst) & LIVE)) {
                remove_inst(m, inst);
                record_fired(m, PASS_DEAD_CODE);
            }
        }
        if (block->merge == NONE || k->is_construct_live[i]) {
            i++;
            continue;
        }
        remove_inst(m, body_end);
        rewrite(m, terminator, SpvOpBranch, OPERANDS(function->blocks[block->merge].label));
        graph_changed(function);
        record_fired(m, PASS_DEAD_CODE);
        i = block->merge;
    }
}

/* Without branches or variables, one backward walk meets every use before what it needs. */
static void sweep_only_block(Module *m, Id label) {
    Notes *used = open_notes(m);
    for_each_inst_reverse (m, inst, label) {
        if (note(used, inst) || !is_removable(m, inst)) {
            mark_uses(m, used, inst);
        } else {
            remove_inst(m, inst);
            record_fired(m, PASS_DEAD_CODE);
        }
    }
}

bool remove_dead_code(Module *m, Function *function) {
    if (!is_enabled(m, PASS_DEAD_CODE))
        return false;
    require_graph(m, function);
    if (function->block_count == 1 && !has_variables(m, function)) {
        sweep_only_block(m, function->entry);
        return false;
    }
    Marking k = {m, function, open_notes(m),
                 .is_construct_live = scratch_array(m, bool, function->block_count)};
    for_each_block (m, block, function)
        mark_effects(&k, block);
    while (k.pending.count)
        follow(&k, pop(&k.pending));
    sweep(&k);
    return !function->graph_is_current;
}
