#include "analysis/divergence.h"

#include "analysis/effects.h"
#include "analysis/workgroup.h"

static bool is_divergent_source(Module *m, Id inst) {
    if (opcode(m, inst) != SpvOpLoad)
        return opcode(m, inst) != SpvOpPhi && !is_pure(m, inst);
    Id pointer = operand(m, inst, 0);
    if (storage_class(m, pointer) != SpvStorageClassInput)
        return is_own_memory(m, pointer);
    uint32_t built_in = built_in_of(m, base_of(m, pointer));
    return built_in != SpvBuiltInWorkgroupId && built_in != SpvBuiltInNumWorkgroups;
}

static bool diverges(Module *m, const Function *function, const Notes *divergent,
                     const Block *block, Id inst) {
    for_each_id_operand (m, i, inst)
        if (note(divergent, id_operand(m, inst, i)))
            return true;
    if (opcode(m, inst) != SpvOpPhi || is_loop_header(block) || !block->is_reachable)
        return is_divergent_source(m, inst);
    return note(divergent, terminator_of(m, function->blocks[block->dominator].label));
}

const Notes *find_divergent_values(Module *m, Function *function) {
    Notes *divergent = open_notes(m);
    for_each_inst (m, parameter, function->id)
        set_note(divergent, parameter, true);
    /* The second sweep sees what comes round a loop. */
    for (int sweep = 0; sweep < 2; sweep++)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (!note(divergent, inst) &&
                    (is_conditional(m, inst) ? note(divergent, operand(m, inst, 0))
                                             : diverges(m, function, divergent, block, inst)))
                    set_note(divergent, inst, true);
    return divergent;
}
