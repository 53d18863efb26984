#include "cloning/rounds.h"

#include "cloning/clone.h"
#include "core/edit.h"

bool has_straight_rounds(const Module *m, const Loop *loop) {
    for_each_block_in (block, loop) {
        if (block == loop->header)
            continue;
        Id branch = terminator_of(m, block->label);
        const Block *next = block == loop->latch ? loop->header : block + 1;
        if (opcode(m, branch) != SpvOpBranch || operand(m, branch, 0) != next->label ||
            is_loop_header(block) || opcode(m, next_of(m, block->label)) == SpvOpPhi)
            return false;
    }
    return loop->latch != loop->header && loop->latch->position + 1 == loop->header->merge;
}

static IdList work_of_round(Module *m, const Loop *loop) {
    IdList work = {0};
    for_each_block_in (block, loop) {
        Id end = end_of_body(m, block->label);
        for (Id inst = start_of_body(m, block->label); inst != end; inst = next_of(m, inst))
            push(m, &work, inst);
    }
    return work;
}

/* All phis at once, since one may take another's value. */
static void pass_back_edge(Module *m, const Loop *loop, Notes *values) {
    IdList next = {0};
    for_each_phi (m, phi, loop->header->label)
        push(m, &next, cloned_value(m, values, phi_value_from(m, phi, loop->latch->label)));
    uint32_t i = 0;
    for_each_phi (m, phi, loop->header->label)
        set_note(values, phi, next.items[i++]);
}

static void append_round(Module *m, const IdList *work, Id before, Notes *values) {
    for (uint32_t k = 0; k < work->count; k++) {
        Id copy = make_copy(m, work->items[k]);
        insert_before(m, before, copy);
        for_each_id_operand (m, i, copy)
            set_operand(m, copy, i, cloned_value(m, values, id_operand(m, copy, i)));
        set_note(values, work->items[k], copy);
    }
}

void join_rounds(Module *m, const Loop *loop, uint32_t count) {
    Scope scope = enter_scope(m);
    Id latch = loop->latch->label;
    IdList work = work_of_round(m, loop);
    Notes *values = open_notes(m);
    for (uint32_t round = 1; round < count; round++) {
        pass_back_edge(m, loop, values);
        append_round(m, &work, terminator_of(m, latch), values);
    }
    for_each_phi (m, phi, loop->header->label)
        set_incoming(m, phi, latch, cloned_value(m, values, phi_value_from(m, phi, latch)), latch);
    leave_scope(m, scope);
}
