/* Merely using SampleId, SamplePosition or a Sample input makes a fragment shader run once per
 * sample. So that removing dead code cannot change that, one load of each such input is pinned. */
#include "passes/passes.h"

static bool is_per_sample(const Module *m, Id variable) {
    return opcode(m, variable) == SpvOpVariable &&
           storage_class(m, variable) == SpvStorageClassInput &&
           (has_flag(m, variable, FLAG_PER_SAMPLE) || type_has_flag(m, variable, FLAG_PER_SAMPLE));
}

void keep_sample_rate(Module *m) {
    clear_notes(m);
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                for_each_id_operand (m, i, inst)
                    set_note(m, operand(m, inst, i), true);

    for_each_inst (m, entry, m->sections[SECTION_ENTRY_POINTS]) {
        Id first_block = function_of(m, operand(m, entry, 1))->entry;
        if (literal(m, entry, 0) != SpvExecutionModelFragment || !first_block)
            continue;
        for_each_id_operand (m, i, entry) {
            Id input = operand(m, entry, i);
            if (!note(m, input) || !is_per_sample(m, input))
                continue;
            Id load = emit(m, start_of_body(m, first_block), SpvOpLoad, pointee_type(m, input),
                           OPERANDS(input));
            set_flag(m, load, FLAG_PINNED);
        }
    }
}
