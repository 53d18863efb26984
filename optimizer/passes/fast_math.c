/* Marks the values that the rules of rules/fast_math.c must leave alone: whatever a NoContraction
 * result or an Invariant output is computed from. The latter must come out alike in every module.
 */
#include "analysis/effects.h"
#include "passes/passes.h"

static bool is_ordinary_output(const Module *m, Id pointer) {
    Id base = base_of(m, pointer);
    return storage_class(m, base) == SpvStorageClassOutput && opcode(m, base) == SpvOpVariable &&
           !has_flag(m, base, FLAG_INVARIANT) && !type_has_flag(m, base, FLAG_INVARIANT);
}

/* Memory, calls and control flow are not followed: all that goes into them counts. */
static bool may_feed_invariant(const Module *m, Id inst, bool reads_outputs) {
    if (opcode(m, inst) == SpvOpStore)
        return reads_outputs || !is_ordinary_output(m, operand(m, inst, 0));
    return opcode(m, inst) == SpvOpFunctionCall || !is_removable(m, inst);
}

static bool any_output_is_read(Module *m) {
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (opcode(m, inst) == SpvOpLoad &&
                    storage_class(m, operand(m, inst, 0)) == SpvStorageClassOutput)
                    return true;
    return false;
}

void mark_exact_values(Module *m) {
    bool reads_outputs = m->input.has_invariant && any_output_is_read(m);
    IdList pending = {0};
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (has_flag(m, inst, FLAG_NO_CONTRACTION) ||
                    (m->input.has_invariant && may_feed_invariant(m, inst, reads_outputs)))
                    push(m, &pending, inst);
    while (pending.count) {
        Id inst = pop(&pending);
        if (has_flag(m, inst, FLAG_EXACT) || !is_in_block(m, inst))
            continue;
        set_flag(m, inst, FLAG_EXACT);
        for_each_id_operand (m, i, inst)
            push(m, &pending, operand(m, inst, i));
    }
}
