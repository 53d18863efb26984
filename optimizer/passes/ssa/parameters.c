/* A pointer parameter that a function only reads becomes a value parameter. glslang passes every
 * argument through a variable, which would hide constants from the inliner. */
#include "analysis/locals.h"
#include "passes/passes.h"

static bool is_local_pointer(const Module *m, Id value) {
    return storage_class(m, value) == SpvStorageClassFunction;
}

/* With two pointers to one variable, the callee could write what it reads through the other. */
static bool may_pass_aliases(Module *m, Notes *is_passed, Id call) {
    uint32_t pointers = 0;
    bool are_distinct_variables = true;
    clear_notes(is_passed);
    for (uint32_t i = 1; i < operand_count(m, call); i++) {
        Id argument = operand(m, call, i);
        if (!is_local_pointer(m, argument))
            continue;
        pointers++;
        are_distinct_variables &=
            opcode(m, argument) == SpvOpVariable && !note(is_passed, argument);
        set_note(is_passed, argument, true);
    }
    return pointers > 1 && !are_distinct_variables;
}

static IdList *list_calls(Module *m, bool *has_aliases) {
    IdList *calls = scratch_array(m, IdList, m->function_count);
    Notes *is_passed = open_notes(m);
    for_each_function (m, function, CALLEES_FIRST) {
        if (!function->callees.count)
            continue;
        for_each_block (m, block, function) {
            for_each_inst (m, inst, block->label) {
                if (opcode(m, inst) != SpvOpFunctionCall)
                    continue;
                size_t callee = (size_t)(callee_of(m, inst) - m->functions);
                push(m, &calls[callee], inst);
                has_aliases[callee] |= may_pass_aliases(m, is_passed, inst);
            }
        }
    }
    return calls;
}

/* An array would be copied at each call. */
static bool can_pass_by_value(const Module *m, const Local *local) {
    return !local->escapes && !local->store_count && !local->has_dynamic_index &&
           has_flag(m, local->type, FLAG_PLAIN) && !has_flag(m, local->type, FLAG_HAS_ARRAY) &&
           !has_flag(m, local->variable, FLAG_OTHER_DECORATION);
}

/* The old parameter lives on as a variable, for the SSA pass to remove. */
static void pass_by_value(Module *m, Function *function, Id pointer, uint32_t argument,
                          const IdList *calls) {
    Id type = pointee_type(m, pointer);
    Id value = make(m, SpvOpFunctionParameter, type, NO_OPERANDS);
    link_before(m, value, pointer, function->id);
    rewrite(m, pointer, SpvOpVariable, OPERANDS(SpvStorageClassFunction));
    Id body = start_of_body(m, function->entry);
    move_before(m, next_of(m, function->entry), pointer);
    emit(m, body, SpvOpStore, 0, OPERANDS(pointer, value));
    for (uint32_t i = 0; i < calls->count; i++) {
        Id call = calls->items[i];
        if (argument >= operand_count(m, call))
            malformed(m, "a call lacks an argument");
        Id load = emit(m, call, SpvOpLoad, type, OPERANDS(operand(m, call, argument)));
        set_operand(m, call, argument, load);
    }
}

static void promote_in(Module *m, Function *function, const IdList *calls) {
    Locals locals;
    if (!analyze_locals(m, function, LOCAL_PARAMETERS, &locals))
        return;
    IdList parameters = {0}, signature = {0};
    for_each_inst (m, parameter, function->id)
        push(m, &parameters, parameter);
    push(m, &signature, type_of(m, function->id));
    bool changed = false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Local *local = local_behind(&locals, parameters.items[i]);
        bool promotes = local && can_pass_by_value(m, local);
        push(m, &signature, promotes ? local->type : resolve(m, type_of(m, parameters.items[i])));
        if (promotes)
            pass_by_value(m, function, parameters.items[i], 1 + i, calls);
        changed |= promotes;
    }
    if (changed) {
        Id type = declare(m, SpvOpTypeFunction, 0, list_operands(&signature));
        set_operand(m, function->id, 1, type);
        record_fired(m, PASS_SSA);
    }
}

void promote_parameters(Module *m) {
    if (!m->input.has_calls || !is_enabled(m, PASS_SSA))
        return;
    bool *has_aliases = scratch_array(m, bool, m->function_count);
    IdList *calls = list_calls(m, has_aliases);
    for_each_function (m, function, CALLEES_FIRST) {
        size_t index = (size_t)(function - m->functions);
        Scope scope = enter_scope(m);
        if (!function->is_root && !function->computes_position && !has_aliases[index])
            promote_in(m, function, &calls[index]);
        leave_scope(m, scope);
    }
}
