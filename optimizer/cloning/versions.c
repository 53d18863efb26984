#include "cloning/versions.h"

#include "cloning/clone.h"
#include "core/edit.h"

static void clone_loop(Clone *clone, const Loop *loop, Id entered_from) {
    Module *m = clone->m;
    Id header = loop->header->label, latch = loop->latch->label;
    for_each_phi (m, phi, header) {
        Id copy = make_copy(m, phi);
        append(m, clone->entry, copy);
        set_note(clone->values, phi, copy);
    }
    clone_blocks(clone);
    for_each_phi (m, phi, header) {
        Id copy = note(clone->values, phi), preheader = loop->preheader->label;
        set_incoming(m, copy, preheader, phi_value_from(m, phi, preheader), entered_from);
        set_incoming(m, copy, latch, cloned_value(m, clone->values, phi_value_from(m, phi, latch)),
                     cloned_label(clone, loop->latch));
    }
    Id merge = make_copy(m, merge_of(m, header));
    insert_before(m, terminator_of(m, clone->entry), merge);
    set_operand(m, merge, 1,
                cloned_label(clone, &clone->source->blocks[loop->header->continue_target]));
}

/* Each version needs a merge block of its own. */
static void leave_through_new_block(Module *m, Function *function, const Id *labels, uint32_t count,
                                    Id merge) {
    Id exit = make_block(m, function);
    emit(m, exit, SpvOpBranch, 0, OPERANDS(merge));
    for (uint32_t i = 0; i < count; i++)
        if (labels[i])
            retarget(m, labels[i], merge, exit);
    set_operand(m, merge_of(m, labels[0]), 0, exit);
}

Id add_fallback(Module *m, Function *function, const Loop *loop, Id condition) {
    Scope scope = enter_scope(m);
    const Block *header = loop->header;
    Id preheader = loop->preheader->label, merge = function->blocks[header->merge].label;
    Id choice = make_block(m, function), copy = make_block(m, function);
    Clone clone = {m,
                   open_notes(m),
                   function,
                   function,
                   header->position,
                   header->merge,
                   copy,
                   copy,
                   .has_nothing_to_fold = true};
    clone_loop(&clone, loop, choice);
    uint32_t count = header->merge - header->position;
    leave_through_new_block(m, function, clone.labels, count, merge);
    Id *labels = scratch_array(m, Id, count);
    for (uint32_t i = 0; i < count; i++)
        labels[i] = header[i].label;
    leave_through_new_block(m, function, labels, count, merge);

    emit(m, choice, SpvOpSelectionMerge, 0, OPERANDS(merge, SpvSelectionControlMaskNone));
    emit(m, choice, SpvOpBranchConditional, 0, OPERANDS(condition, header->label, copy));
    retarget(m, preheader, header->label, choice);
    for_each_phi (m, phi, header->label)
        set_incoming(m, phi, preheader, phi_value_from(m, phi, preheader), choice);
    leave_scope(m, scope);
    return choice;
}
