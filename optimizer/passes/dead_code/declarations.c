/* Removes types, constants and variables that nothing uses. What an application or another stage
 * can see stays: inputs and outputs, resources, and specialization constants. */
#include "passes/dead_code/liveness.h"
#include "passes/passes.h"

static bool is_internal(const Module *m, Id variable) {
    uint32_t storage = storage_class(m, variable);
    return storage == SpvStorageClassPrivate ||
           (storage == SpvStorageClassWorkgroup && !m->input.has_aliased_workgroups);
}

static void mark_interface(Module *m, Notes *used) {
    for_each_inst (m, entry, m->sections[SECTION_ENTRY_POINTS])
        for_each_id_operand (m, i, entry)
            if (!is_internal(m, operand(m, entry, i)))
                set_note(used, operand(m, entry, i), true);
    for_each_inst (m, mode, m->sections[SECTION_EXECUTION_MODES])
        mark_uses(m, used, mode);
    for_each_inst (m, decoration, m->sections[SECTION_DECORATIONS])
        for (uint32_t i = next_id_operand(m, decoration, 1); i != NONE;
             i = next_id_operand(m, decoration, i + 1))
            set_note(used, operand(m, decoration, i), true);
}

static bool is_kept_unused(const Module *m, Id inst) {
    switch (opcode(m, inst)) {
    case SpvOpVariable: /* an entry point lists the inputs and outputs that count */
        return has_flag(m, inst, FLAG_PINNED) ||
               !(is_internal(m, inst) || storage_class(m, inst) == SpvStorageClassInput ||
                 storage_class(m, inst) == SpvStorageClassOutput);
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpExtInst:
    case OP_UNTYPED_VARIABLE:
        return true;
    default:
        /* A forward pointer's uses come before it, so this walk has not seen them all. */
        return has_flag(m, inst, FLAG_PINNED | FLAG_FORWARD) ||
               !has_trait(m, inst, TRAIT_HAS_RESULT);
    }
}

void remove_dead_declarations(Module *m) {
    if (!is_enabled(m, PASS_DEAD_CODE))
        return;
    Notes *used = open_notes(m);
    mark_interface(m, used);
    for (Function *function = m->functions; function != m->functions + m->function_count;
         function++) {
        if (!is_live(function))
            continue;
        mark_uses(m, used, function->id);
        for_each_inst (m, parameter, function->id)
            mark_uses(m, used, parameter);
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                mark_uses(m, used, inst);
    }
    for_each_inst_reverse (m, inst, m->sections[SECTION_GLOBALS]) {
        if (note(used, inst) || is_kept_unused(m, inst)) {
            mark_uses(m, used, inst);
            continue;
        }
        remove_inst(m, inst);
        if (inst < m->input.bound)
            record_fired(m, PASS_DEAD_CODE);
    }
}
