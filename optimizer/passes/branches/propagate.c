/* Optimistic constant propagation, for what the simplifying walk cannot see: a value that stays
 * constant round a loop because the code that would change it depends on its changing. It assumes
 * that no back edge brings anything new, and walks again until that holds. */
#include "passes/passes.h"
#include "rules/rules.h"

enum {
    MAX_WALKS = 8
};

/* A note is 0 until a value is reached, then its constant, then VARYING. */
#define VARYING NONE

typedef struct Propagation {
    Module *m;
    Function *function;
    Notes *states;
    bool *is_reached; /* per block */
    Id *only_target;  /* per block; VARYING if any */
    bool changed;
} Propagation;

static Id state_of(const Propagation *p, Id value) {
    if (is_in_block(p->m, value))
        return note(p->states, value);
    return is_constant(p->m, value) ? value : VARYING;
}

static Id meet(Id a, Id b) {
    if (!a || !b)
        return a ? a : b;
    return a == b ? a : VARYING;
}

static Id evaluate_phi(Propagation *p, Id phi, const Block *block) {
    Module *m = p->m;
    Id state = 0;
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2) {
        Id only = p->only_target[block_of(m, p->function, operand(m, phi, i + 1))->position];
        if (only == VARYING || only == block->label)
            state = meet(state, state_of(p, operand(m, phi, i)));
    }
    return state ? state : VARYING;
}

static Id evaluate_instruction(Propagation *p, Id inst) {
    Module *m = p->m;
    Operation operation;
    if ((has_trait(m, inst, TRAIT_LANEWISE) && state_of(p, operand(m, inst, 0)) == VARYING) ||
        !describe_operation(m, inst, &operation))
        return VARYING;
    for (uint32_t i = 0; i < operation.count; i++) {
        Id state = state_of(p, operation.arguments[i]);
        operation.arguments[i] = state == VARYING ? 0 : state;
    }
    Id *arguments = operation.arguments, value = 0;
    if (operation.code == SpvOpSelect && is_splat_of(m, arguments[0], true))
        value = arguments[1];
    else if (operation.code == SpvOpSelect &&
             (is_splat_of(m, arguments[0], false) || arguments[1] == arguments[2]))
        value = arguments[2];
    else
        value = evaluate(m, &operation);
    return value ? value : VARYING;
}

static Id target_given(Module *m, Id terminator, Id condition) {
    Id original = literal(m, terminator, 0);
    set_operand(m, terminator, 0, condition);
    Id target = decided_target(m, terminator);
    set_operand(m, terminator, 0, original);
    return target;
}

static void visit_block(Propagation *p, const Block *block) {
    Module *m = p->m;
    for_each_inst (m, inst, block->label) {
        if (!type_of(m, inst) || note(p->states, inst) == VARYING)
            continue;
        Id found = opcode(m, inst) == SpvOpPhi ? evaluate_phi(p, inst, block)
                                               : evaluate_instruction(p, inst);
        Id state = meet(note(p->states, inst), found);
        p->changed |= state != note(p->states, inst);
        set_note(p->states, inst, state);
    }
    Id terminator = terminator_of(m, block->label), target = 0;
    if (is_conditional(m, terminator) && state_of(p, operand(m, terminator, 0)) != VARYING)
        target = target_given(m, terminator, state_of(p, operand(m, terminator, 0)));
    Id only = meet(p->only_target[block->position], target ? target : VARYING);
    p->changed |= only != p->only_target[block->position];
    p->only_target[block->position] = only;
    for_each_successor (p->function, successor, block)
        p->is_reached[successor->position] |= only == VARYING || only == successor->label;
}

/* A phi that starts as an integer or boolean constant, and may come back as it is. */
static bool has_steady_phi(Module *m, Function *function) {
    for_each_block (m, block, function) {
        if (!is_loop_header(block))
            continue;
        for_each_phi (m, phi, block->label) {
            Id a = operand(m, phi, 0), b = operand(m, phi, 2);
            uint32_t op = opcode(m, is_constant(m, a) ? b : a);
            if (is_constant(m, a) != is_constant(m, b) && shape_of(m, phi).kind != KIND_FLOAT &&
                (op == SpvOpPhi || op == SpvOpSelect || op == SpvOpIMul ||
                 (op >= SpvOpLogicalEqual && op <= SpvOpLogicalNot) || is_shift_or_bitwise(op)))
                return true;
        }
    }
    return false;
}

bool propagate_through_loops(Module *m, Function *function) {
    require_graph(m, function);
    if (!function->has_loops || !is_enabled(m, PASS_BRANCHES) || !is_enabled(m, PASS_FOLD) ||
        !has_steady_phi(m, function))
        return false;
    Propagation p = {m,
                     function,
                     open_notes(m),
                     scratch_array(m, bool, function->block_count),
                     scratch_array(m, Id, function->block_count),
                     true};
    p.is_reached[0] = true;
    for (int walks = 0; p.changed; walks++) {
        if (walks == MAX_WALKS)
            return false;
        p.changed = false;
        for_each_block (m, block, function)
            if (p.is_reached[block->position])
                visit_block(&p, block);
    }
    /* The simplifying walk does the rest. */
    bool found = false;
    for_each_block (m, block, function) {
        for_each_phi (m, phi, block->label) {
            if (note(p.states, phi) && note(p.states, phi) != VARYING) {
                replace(m, phi, note(p.states, phi));
                record_fired(m, PASS_BRANCHES);
                found = true;
            }
        }
    }
    return found;
}
