/* Which push constants are worth baking: those behind a branch, a select or a divisor. */
#include "analysis/flows.h"
#include "analysis/push_constants.h"
#include "core/calls.h"

static Id deciding_operand(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (is_conditional(m, inst) || op == SpvOpSelect)
        return operand(m, inst, 0);
    bool divides = op == SpvOpUDiv || op == SpvOpSDiv || (op >= SpvOpUMod && op <= SpvOpSMod);
    return divides ? operand(m, inst, 1) : 0;
}

uint64_t find_decisive_push_words(Module *m) {
    Flows flows = trace_flows(m);
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (deciding_operand(m, inst))
                    push(m, &flows.pending, deciding_operand(m, inst));
    while (follow_flows(&flows))
        continue;
    return flows.words;
}
