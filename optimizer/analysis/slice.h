/* The values that some chosen values are computed from. */
#ifndef HONE_SLICE_H
#define HONE_SLICE_H

#include "core/module.h"

/* Takes the notes. Roots are added to an empty list after clear_notes. */
static inline void add_to_slice(Module *m, IdList *slice, Id value) {
    if (note(m, value) || opcode(m, value) == SpvOpLabel || opcode(m, value) == SpvOpFunction)
        return;
    set_note(m, value, true);
    push(m, slice, value);
}

static inline void add_operands_to_slice(Module *m, IdList *slice, Id inst) {
    for_each_id_operand (m, i, inst)
        add_to_slice(m, slice, operand(m, inst, i));
}

/* Follows operands within the function. It does not follow memory from a load to a store. */
static inline void complete_slice(Module *m, IdList *slice) {
    for (uint32_t i = 0; i < slice->count; i++)
        if (is_in_block(m, slice->items[i]))
            add_operands_to_slice(m, slice, slice->items[i]);
}

static inline bool is_conditional(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpBranchConditional || opcode(m, inst) == SpvOpSwitch;
}

#endif
