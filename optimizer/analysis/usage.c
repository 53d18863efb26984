#include "analysis/usage.h"

/* A pointer's note in `owners` is its variable's place in `all`, plus 1. */
static void record_usage(Module *m, Notes *owners, Usage *all, Function *function, Id inst) {
    for_each_id_operand (m, i, inst) {
        uint32_t owner = note(owners, id_operand(m, inst, i));
        if (!owner)
            continue;
        Usage *usage = &all[owner - 1];
        if (i || !function || opcode(m, inst) == SpvOpPhi) {
            usage->escapes = true;
            continue;
        }
        usage->is_shared |= usage->user && usage->user != function;
        usage->user = function;
        push(m, &usage->uses, inst);
        if (is_access_chain(m, inst))
            set_note(owners, inst, owner);
    }
}

Usage *find_usage(Module *m, const IdList *variables) {
    Usage *all = scratch_array(m, Usage, variables->count);
    if (!variables->count)
        return all;
    Notes *owners = open_notes(m);
    for (uint32_t i = 0; i < variables->count; i++)
        set_note(owners, all[i].variable = variables->items[i], i + 1);
    for_each_global (m, inst)
        record_usage(m, owners, all, NULL, inst);
    for_each_function (m, function, CALLEES_FIRST) {
        for_each_block (m, block, function) {
            for_each_inst (m, inst, block->label)
                record_usage(m, owners, all, function, inst);
            /* A header's phis were met before the chains that come back round the loop. */
            const Block *header = loop_repeated_by(function, block);
            if (header)
                for_each_phi (m, phi, header->label)
                    record_usage(m, owners, all, function, phi);
        }
    }
    return all;
}
