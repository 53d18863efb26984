/* Unrolls loops completely. A loop stays as a construct that runs once, so that breaks keep their
 * target, and each iteration gets such a construct for its continues. */
#include "cloning/clone.h"
#include "cloning/demote.h"
#include "passes/passes.h"
#include "passes/unroll/choice.h"

/* Clones one iteration into `start`, and advances the header phis' values. Returns the empty block
 * where the next one starts, or 0. */
static Id clone_iteration(Module *m, Notes *values, Function *function, const Block *header,
                          Id start, IdList *carried) {
    clear_notes(values);
    for (uint32_t i = 0; i < carried->count; i += 2)
        set_note(values, carried->items[i], carried->items[i + 1]);
    Clone clone = {m, values, function, function, header->position, header->merge, .entry = start};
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
            m, values, phi_value_from(m, carried->items[i], latch_of(function, header)->label));
    return clone.takes_back_edge ? clone.back_edge_target : 0;
}

static void unroll(Module *m, Notes *values, Function *function, const Block *header,
                   uint32_t trips) {
    IdList carried = {0}; /* pairs of a phi and its value in the coming iteration */
    for_each_phi (m, phi, header->label) {
        push(m, &carried, phi);
        push(m, &carried, phi_value_from(m, phi, preheader_of(function, header)->label));
    }
    Id first = make_block(m, function), next = first;
    for (uint32_t trip = 0; next && trip < trips; trip++)
        next = clone_iteration(m, values, function, header, next, &carried);
    if (next)
        emit(m, next, SpvOpUnreachable, 0, NO_OPERANDS);

    Id merge = merge_of(m, header->label), never = make_dead_end(m, function);
    while (next_of(m, header->label) != merge)
        remove_inst(m, next_of(m, header->label));
    rewrite(m, merge, SpvOpLoopMerge,
            OPERANDS(operand(m, merge, 0), never, SpvLoopControlMaskNone));
    rewrite(m, terminator_of(m, header->label), SpvOpBranch, OPERANDS(first));
}

bool unroll_loops(Module *m, Function *function, const Locals *locals) {
    require_graph(m, function);
    if (!is_enabled(m, PASS_UNROLL) || function->depth == HONE_MAX_NESTING)
        return false;
    uint32_t count = function->block_count;
    LoopChoice choice = choose_loops_to_unroll(m, function, locals);
    if (!choice.is_chosen || !demote_loop_results(m, function, choice.is_chosen))
        return false;
    Notes *values = open_notes(m);
    for (uint32_t i = 0; i < count; i++)
        if (choice.is_chosen[i])
            unroll(m, values, function, &function->blocks[i], choice.trips[i]);
    dissolve_constructs(m, function);
    record_fired(m, PASS_UNROLL);
    return true;
}
