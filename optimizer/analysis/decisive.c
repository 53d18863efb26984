/* Which words are worth knowing: those behind a branch, a select, a divisor or a local index. */
#include "analysis/flows.h"
#include "core/calls.h"

static void push_what_decides(Flows *flows, Id inst) {
    Module *m = flows->m;
    uint32_t op = opcode(m, inst);
    if (is_conditional(m, inst) || op == SpvOpSelect)
        push(m, &flows->pending, operand(m, inst, 0));
    else if (is_integer_division(op))
        push(m, &flows->pending, operand(m, inst, 1));
    else
        push_local_indices(flows, inst);
}

uint64_t find_decisive_words(Module *m, WordTable *table) {
    Flows flows = trace_flows(m, table);
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                push_what_decides(&flows, inst);
    for (Id value; (value = follow_flows(&flows));)
        push_sources(&flows, value);
    return flows.words;
}
