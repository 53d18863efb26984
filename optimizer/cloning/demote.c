#include "cloning/demote.h"

#include "analysis/unset.h"

typedef struct Demotion {
    Module *m;
    Function *function;
    uint32_t *loop_end; /* per block, where the innermost chosen loop around it ends; or NONE */
} Demotion;

Id make_carrier(Module *m, Function *function, Id type) {
    Id variable = make_local(m, function, type);
    set_flag(m, variable, FLAG_FILLER);
    return variable;
}

static bool leaves_its_loop(Demotion *d, Id value, const Block *user) {
    return is_in_block(d->m, value) &&
           user->position >= d->loop_end[block_holding(d->m, d->function, value)->position];
}

/* Pairs of a user and an operand's index. A phi uses a value at the end of its predecessor. */
static IdList find_escapes(Demotion *d) {
    Module *m = d->m;
    IdList escapes = {0};
    for_each_block (m, block, d->function) {
        for_each_inst (m, inst, block->label) {
            for_each_id_operand (m, i, inst) {
                const Block *user = block;
                if (opcode(m, inst) == SpvOpPhi && i % 2 == 0)
                    user = block_of(m, d->function, operand(m, inst, i + 1));
                if (leaves_its_loop(d, operand(m, inst, i), user)) {
                    push(m, &escapes, inst);
                    push(m, &escapes, i);
                }
            }
        }
    }
    return escapes;
}

static void demote_phis(Module *m, Function *function, Id label) {
    while (opcode(m, next_of(m, label)) == SpvOpPhi) {
        Id phi = next_of(m, label), variable = make_carrier(m, function, type_of(m, phi));
        for (uint32_t i = 0; i < operand_count(m, phi); i += 2)
            emit(m, end_of_body(m, operand(m, phi, i + 1)), SpvOpStore, 0,
                 OPERANDS(variable, operand(m, phi, i)));
        move_before(m, start_of_body(m, label), phi);
        rewrite(m, phi, SpvOpLoad, OPERANDS(variable));
    }
}

static void demote_use(Module *m, Notes *variables, Function *function, Id user, uint32_t index) {
    Id value = operand(m, user, index);
    if (!note(variables, value)) {
        set_note(variables, value, make_carrier(m, function, type_of(m, value)));
        Id after = opcode(m, value) == SpvOpPhi ? start_of_body(m, parent_of(m, value))
                                                : next_of(m, value);
        emit(m, after, SpvOpStore, 0, OPERANDS(note(variables, value), value));
    }
    Id before = user;
    if (opcode(m, user) == SpvOpPhi)
        before = end_of_body(m, operand(m, user, index + 1));
    else if (has_trait(m, user, TRAIT_TERMINATOR))
        before = end_of_body(m, parent_of(m, user));
    Id load = emit(m, before, SpvOpLoad, type_of(m, value), OPERANDS(note(variables, value)));
    inherit_non_uniform(m, value, load);
    set_operand(m, user, index, load);
}

bool demote_loop_results(Module *m, Function *function, const bool *is_chosen) {
    Demotion d = {m, function, take_scratch(m, function->block_count * sizeof(uint32_t))};
    IdList merges = {0};
    for_each_block (m, block, function) {
        d.loop_end[block->position] = block->header == NONE ? NONE : d.loop_end[block->header];
        if (!is_chosen[block->position])
            continue;
        d.loop_end[block->position] = block->merge;
        push(m, &merges, function->blocks[block->merge].label);
        for_each_phi (m, phi, function->blocks[block->merge].label)
            if (!can_demote(m, type_of(m, phi)))
                return false;
    }
    IdList escapes = find_escapes(&d);
    for (uint32_t i = 0; i < escapes.count; i += 2)
        if (!can_demote(m, type_of(m, operand(m, escapes.items[i], escapes.items[i + 1]))))
            return false;

    Notes *variables = open_notes(m);
    for (uint32_t i = 0; i < escapes.count; i += 2)
        demote_use(m, variables, function, escapes.items[i], escapes.items[i + 1]);
    while (merges.count)
        demote_phis(m, function, pop(&merges));
    return true;
}
