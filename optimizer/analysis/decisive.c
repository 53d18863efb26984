/* Which words are worth knowing: those behind a branch, a select, a divisor or a local index. The
 * walk goes back from these through operands, calls, and the shader's own variables. */
#include "analysis/flows.h"
#include "analysis/uniform_words.h"
#include "core/calls.h"

static void add_flows_of_call(Flows *f, Id call) {
    Module *m = f->m;
    uint32_t index = 1;
    for_each_inst (m, parameter, callee_of(m, call)->id) {
        Id argument = base_of(m, operand(m, call, index++));
        spend(m, 1);
        add_flow(f, argument, parameter);
        if (is_own_memory(m, argument))
            add_flow(f, parameter, argument);
    }
}

static void add_flows(Flows *f, const Function *function, Id inst) {
    Module *m = f->m;
    uint32_t op = opcode(m, inst);
    if (op == SpvOpStore && is_own_memory(m, operand(m, inst, 0)))
        add_flow(f, operand(m, inst, 1), base_of(m, operand(m, inst, 0)));
    else if (op == SpvOpReturnValue)
        add_flow(f, operand(m, inst, 0), function->id);
    else if (op == SpvOpFunctionCall)
        add_flows_of_call(f, inst);
}

static Flows trace_flows(Module *m) {
    Flows flows = {.m = m, .notes = open_notes(m)};
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                add_flows(&flows, function, inst);
    return flows;
}

static void push_sources(Flows *f, Id value) {
    Module *m = f->m;
    push_flows_into(f, value);
    /* A word that only says where to load from does not decide what is found there. */
    if (opcode(m, value) == SpvOpLoad || opcode(m, value) == SpvOpFunctionCall)
        push(m, &f->pending, base_of(m, operand(m, value, 0)));
    else if (is_in_block(m, value))
        for_each_id_operand (m, i, value)
            push(m, &f->pending, operand(m, value, i));
}

static void push_local_indices(Flows *f, Id inst) {
    if (is_access_chain(f->m, inst) && is_own_memory(f->m, inst))
        for (uint32_t i = 1; i < operand_count(f->m, inst); i++)
            push(f->m, &f->pending, operand(f->m, inst, i));
}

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

WordSet find_decisive_words(Module *m, WordTable *table) {
    Flows flows = trace_flows(m);
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                push_what_decides(&flows, inst);
    WordSet words = {0};
    for (Id value; (value = visit_next(&flows));)
        if (!is_copy_of_words(m, table, value, &words))
            push_sources(&flows, value);
    return words;
}
