/* A walk back from the stores of positions: through operands, memory, calls and branches. It tells
 * neither one store to a variable from another, nor one call of a function from another. */
#include "analysis/positions.h"

#include "analysis/flows.h"
#include "analysis/pointers.h"
#include "analysis/rounding.h"
#include "core/annotations.h"
#include "core/calls.h"

enum {
    MAX_OUTPUT_ARRAYS = 2
};

static bool is_placing(const Module *m, Id decoration) {
    uint32_t built_in = decorated_built_in(m, decoration);
    return built_in == SpvBuiltInPosition || built_in == SpvBuiltInFragDepth;
}

static bool is_free_position(Module *m, Id variable) {
    if (opcode(m, variable) != SpvOpVariable ||
        storage_class(m, variable) != SpvStorageClassOutput ||
        has_flag(m, variable, FLAG_INVARIANT))
        return false;
    Id type = pointee_type(m, variable);
    for (int i = 0; i < MAX_OUTPUT_ARRAYS && opcode(m, type) == SpvOpTypeArray; i++)
        type = member_type(m, type, 0);
    for (uint32_t i = 0; opcode(m, type) == SpvOpTypeStruct && i < member_count(m, type); i++)
        if (is_placing(m, find_member_decoration(m, type, i, SpvDecorationBuiltIn)) &&
            !find_member_decoration(m, type, i, SpvDecorationInvariant))
            return true;
    return is_placing(m, find_decoration(m, variable, SpvDecorationBuiltIn));
}

static void add_writes(Flows *flows, Id inst) {
    Module *m = flows->m;
    if (opcode(m, inst) == SpvOpLoad || has_trait(m, inst, TRAIT_REMOVABLE))
        return;
    for_each_id_operand (m, i, inst) {
        if (storage_class(m, operand(m, inst, i)) == NONE)
            continue;
        Id base = base_of(m, operand(m, inst, i));
        if (opcode(m, base) == SpvOpVariable || opcode(m, base) == SpvOpFunctionParameter)
            add_flow(flows, inst, base);
        else
            push(m, &flows->pending, inst); /* it could write anything */
    }
}

/* A function's result is fed by its returns; its first label stands for its being called. */
static void find_feeders(Flows *flows, Function *function) {
    Module *m = flows->m;
    for_each_inst (m, parameter, function->id)
        if (storage_class(m, parameter) != NONE)
            add_flow(flows, parameter, function->id);
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label) {
            add_writes(flows, inst);
            if (opcode(m, inst) == SpvOpReturnValue)
                add_flow(flows, inst, function->id);
            else if (opcode(m, inst) == SpvOpFunctionCall)
                add_flow(flows, inst, callee_of(m, inst)->entry);
        }
}

static void walk_back(Flows *flows, IdList *reached) {
    Module *m = flows->m;
    for (Id value; (value = visit_next(flows));) {
        push(m, reached, value);
        push_flows_into(flows, value);
        if (is_in_block(m, value))
            for_each_id_operand (m, i, value)
                push(m, &flows->pending, operand(m, value, i));
    }
}

static Function *function_around(const Module *m, Id value) {
    Id parent = is_in_block(m, value) ? parent_of(m, parent_of(m, value)) : parent_of(m, value);
    return opcode(m, parent) == SpvOpFunction ? function_of(m, parent) : NULL;
}

/* Whether it fits in `matrix * vec4(point, 1.0)`: float arithmetic at the top of an entry point,
 * straight from inputs and uniforms. No pass has anything to tell a driver about that. */
static bool is_direct(Module *m, Id value) {
    uint32_t op = opcode(m, value);
    if (!is_in_block(m, value))
        return is_constant(m, value) || op == SpvOpVariable || value == m->glsl;
    Function *function = function_around(m, value);
    if (!function->is_entry_point || block_holding(m, function, value)->header != NONE)
        return false;
    if (op == SpvOpLoad)
        return is_immutable(m, operand(m, value, 0));
    bool has_unknown_operand = false;
    for_each_id_operand (m, i, value)
        has_unknown_operand |= is_in_block(m, operand(m, value, i));
    bool is_float =
        shape_of(m, value).kind == KIND_FLOAT || opcode(m, type_of(m, value)) == SpvOpTypeMatrix;
    return op == SpvOpStore || is_access_chain(m, value) ||
           (is_float && has_unknown_operand && op != SpvOpSelect &&
            (has_trait(m, value, TRAIT_PURE) || glsl_function(m, value)));
}

/* Code at the top of such an entry point runs or not by a test that the walk has not seen. */
static bool has_early_return(Module *m) {
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            if (function->is_entry_point && block->header != NONE &&
                opcode(m, terminator_of(m, block->label)) == SpvOpReturn)
                return true;
    return false;
}

/* Whatever decides that the function runs, or which of its paths does, has a say too. */
static void add_function(Flows *flows, Function *function, IdList *reached) {
    Module *m = flows->m;
    function->computes_position = true;
    push(m, &flows->pending, function->entry);
    for_each_block (m, block, function)
        if (is_conditional(m, terminator_of(m, block->label)))
            push(m, &flows->pending, terminator_of(m, block->label));
    walk_back(flows, reached);
}

static bool mark_position_functions(Module *m) {
    IdList positions = {0};
    for_each_global (m, inst)
        if (is_free_position(m, inst))
            push(m, &positions, inst);
    if (!positions.count)
        return false;
    Flows flows = {.m = m, .notes = open_notes(m)};
    IdList reached = {0};
    for_each_function (m, function, CALLEES_FIRST)
        find_feeders(&flows, function);
    /* The fast rules and the guards then leave it alone. */
    m->input.has_invariant = true;
    for (uint32_t i = 0; i < positions.count; i++) {
        set_flag(m, positions.items[i], FLAG_INVARIANT);
        push(m, &flows.pending, positions.items[i]);
    }
    walk_back(&flows, &reached);
    uint32_t direct = 0;
    while (direct < reached.count && is_direct(m, reached.items[direct]))
        direct++;
    if (direct == reached.count && !has_early_return(m))
        return false;

    bool rounds = false;
    for (uint32_t i = 0; i < reached.count; i++) {
        Function *function = function_around(m, reached.items[i]);
        rounds |= rounds_freely(m, reached.items[i]);
        if (function && !function->computes_position)
            add_function(&flows, function, &reached);
    }
    for_each_function (m, function, CALLEES_FIRST)
        function->computes_position &= rounds;
    return rounds;
}

bool find_position_functions(Module *m) {
    Scope scope = enter_scope(m);
    bool found = mark_position_functions(m);
    leave_scope(m, scope);
    return found;
}
