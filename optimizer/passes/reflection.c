/* Non-semantic instructions after the functions describe them, as clspv's reflection does. What
 * they name stays, unless it is an entry point that was not chosen: then they go with it. */
#include "passes/passes.h"

static bool names_what_is_gone(const Module *m, const Notes *is_entry_point, Id inst) {
    for_each_id_operand (m, i, inst) {
        Id named = operand(m, inst, i);
        if (opcode(m, named) == SpvOpFunction
                ? m->options->entry_point && !note(is_entry_point, named)
                : !parent_of(m, named))
            return true;
    }
    return false;
}

void keep_reflection(Module *m) {
    if (!m->input.has_trailer)
        return;
    Notes *is_entry_point = open_notes(m);
    for_each_inst (m, entry, m->sections[SECTION_ENTRY_POINTS])
        set_note(is_entry_point, operand(m, entry, 1), true);
    for_each_global (m, inst) {
        if (!is_trailing(m, inst))
            continue;
        if (names_what_is_gone(m, is_entry_point, inst)) {
            remove_inst(m, inst);
            continue;
        }
        for_each_id_operand (m, i, inst)
            if (opcode(m, operand(m, inst, i)) == SpvOpFunction)
                set_flag(m, operand(m, inst, i), FLAG_PINNED);
    }
}
