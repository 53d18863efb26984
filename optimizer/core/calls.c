#include "core/calls.h"

Function *callee_of(Module *m, Id call) {
    if (opcode(m, operand(m, call, 0)) != SpvOpFunction)
        malformed(m, "a call's target is not a function");
    return function_of(m, operand(m, call, 0));
}

void count_new_call(Module *m, Function *caller, Id call) {
    Function *callee = callee_of(m, call);
    callee->call_count++;
    push_in(m, &m->memory.lasting, &caller->callees, callee->id);
}

static void count_calls(Module *m, Function *function) {
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label)
            if (opcode(m, inst) == SpvOpFunctionCall)
                count_new_call(m, function, inst);
}

static void take_callees(Module *m, Function *function, IdList *released) {
    while (function->callees.count)
        push(m, released, pop(&function->callees));
}

static void release_all(Module *m, IdList *released) {
    while (released->count) {
        Function *callee = function_of(m, pop(released));
        callee->call_count--;
        if (!is_live(callee))
            take_callees(m, callee, released);
    }
}

void release_call(Module *m, Function *callee) {
    IdList released = {0};
    callee->call_count--;
    if (!is_live(callee))
        take_callees(m, callee, &released);
    release_all(m, &released);
}

void forget_released_calls(Module *m, Function *caller, const IdList *released) {
    Notes *gone = open_notes(m);
    for (uint32_t i = 0; i < released->count; i++)
        set_note(gone, released->items[i], note(gone, released->items[i]) + 1);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < caller->callees.count; i++) {
        Id callee = caller->callees.items[i];
        if (note(gone, callee))
            set_note(gone, callee, note(gone, callee) - 1);
        else
            caller->callees.items[kept++] = callee;
    }
    caller->callees.count = kept;
}

void recount_calls(Module *m, Function *function) {
    if (!function->callees.count)
        return;
    Scope scope = enter_scope(m);
    IdList released = {0};
    take_callees(m, function, &released);
    count_calls(m, function);
    release_all(m, &released);
    leave_scope(m, scope);
}

enum {
    UNSEEN,
    OPEN,
    DONE
};

static void visit_from(Module *m, Notes *states, Function *root) {
    IdList stack = {0};
    push(m, &stack, root->id);
    while (stack.count) {
        Function *function = function_of(m, stack.items[stack.count - 1]);
        uint32_t state = note(states, function->id);
        if (state != UNSEEN) {
            if (state == OPEN)
                push_in(m, &m->memory.lasting, &m->call_order, function->id);
            set_note(states, pop(&stack), DONE);
            continue;
        }
        set_note(states, function->id, OPEN);
        if (m->input.has_calls)
            count_calls(m, function);
        for (uint32_t i = 0; i < function->callees.count; i++) {
            if (note(states, function->callees.items[i]) == OPEN)
                malformed(m, "a function calls itself");
            push(m, &stack, function->callees.items[i]);
        }
    }
}

void build_call_graph(Module *m) {
    for_each_inst (m, entry_point, m->sections[SECTION_ENTRY_POINTS]) {
        Id id = operand(m, entry_point, 1);
        if (opcode(m, id) != SpvOpFunction)
            malformed(m, "an entry point is not a function");
        function_of(m, id)->is_entry_point = true;
    }
    Function *end = m->functions + m->function_count;
    Notes *states = open_notes(m);
    for (Function *function = m->functions; function != end; function++) {
        function->is_root = function->is_entry_point || has_flag(m, function->id, FLAG_PINNED);
        if (function->is_root)
            visit_from(m, states, function);
    }
    for (Function *function = m->functions; function != end; function++) {
        if (note(states, function->id) != UNSEEN)
            continue;
        if (is_enabled(m, PASS_DEAD_CODE)) {
            record_fired(m, PASS_DEAD_CODE);
        } else if (!m->options->entry_point) {
            function->is_root = true;
            visit_from(m, states, function);
        }
    }
}

Function *next_function(Module *m, CallOrder order, uint32_t *visited) {
    while (*visited < m->call_order.count) {
        uint32_t at = order == CALLEES_FIRST ? *visited : m->call_order.count - 1 - *visited;
        Function *function = function_of(m, m->call_order.items[at]);
        ++*visited;
        if (function->entry && is_live(function))
            return function;
    }
    return NULL;
}

bool has_instruction(Module *m, uint32_t op) {
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (opcode(m, inst) == op)
                    return true;
    return false;
}
