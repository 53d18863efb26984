#include "cloning/clone.h"

#include "rules/routes.h"

static bool is_inside(const Clone *c, const Block *block) {
    return block->position >= c->first && block->position < c->end;
}

static void allocate(Clone *c) {
    if (c->labels)
        return;
    uint32_t count = c->end - c->first;
    spend(c->m, count / 8);
    c->labels = scratch_array(c->m, Id, count);
    c->only_target = scratch_array(c->m, Id, count);
    c->is_copied = scratch_array(c->m, bool, count);
    c->labels[0] = c->entry;
}

Id cloned_label(Clone *c, const Block *block) {
    if (!is_inside(c, block))
        return block->label;
    allocate(c);
    Id *label = &c->labels[block->position - c->first];
    if (!*label)
        *label = make_block(c->m, c->target);
    return *label;
}

static bool is_edge_copied(const Clone *c, const Block *from, const Block *to) {
    if (!is_inside(c, from) || !c->is_copied[from->position - c->first])
        return false;
    Id only = c->only_target[from->position - c->first];
    return !only || only == to->label;
}

static void fill_phi(Clone *c, Id copy, Id phi, const Block *block) {
    Module *m = c->m;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2) {
        const Block *from = block_of(m, c->source, operand(m, phi, i + 1));
        if (!is_edge_copied(c, from, block))
            continue;
        set_operand(m, copy, kept++, cloned_value(m, c->values, operand(m, phi, i)));
        set_operand(m, copy, kept++, c->labels[from->position - c->first]);
    }
    truncate_operands(m, copy, kept);
}

static void finish_forward_phi(Clone *c, Id copy, Id phi, const Block *block) {
    Module *m = c->m;
    fill_phi(c, copy, phi, block);
    for (uint32_t i = 2; i < operand_count(m, copy); i += 2)
        if (operand(m, copy, i) != operand(m, copy, 0))
            return;
    replace(m, copy, operand(m, copy, 0));
}

static void place_variable(Clone *c, Id variable, Id label) {
    Module *m = c->m;
    move_before(m, next_of(m, c->target->entry), variable);
    if (opcode(m, variable) == SpvOpVariable && operand_count(m, variable) > 1 &&
        !find_decoration(m, variable, SpvDecorationNonWritable)) {
        emit(m, label, SpvOpStore, 0, OPERANDS(variable, operand(m, variable, 1)));
        truncate_operands(m, variable, 1);
    }
}

static Id copy_into(Clone *c, Id inst, Id label) {
    Module *m = c->m;
    Id copy = make_copy(m, inst);
    append(m, label, copy);
    set_note(c->values, inst, copy);
    for_each_id_operand (m, i, copy)
        set_operand(m, copy, i, cloned_value(m, c->values, operand(m, copy, i)));
    return copy;
}

static void clone_instruction(Clone *c, Id inst, const Block *block, Id label) {
    Module *m = c->m;
    Id copy = copy_into(c, inst, label);
    if (opcode(m, inst) == SpvOpVariable || opcode(m, inst) == OP_UNTYPED_VARIABLE)
        place_variable(c, copy, label);
    else if (opcode(m, inst) == SpvOpFunctionCall)
        count_new_call(m, c->target, copy);
    else if (opcode(m, inst) == SpvOpPhi && !is_loop_header(block))
        finish_forward_phi(c, copy, inst, block);
    else if (!c->has_nothing_to_fold)
        apply_rules(m, copy, c->guard);
    c->instructions += resolve(m, copy) == copy;
}

static Id follow_edge(Clone *c, Id label) {
    const Block *target = block_of(c->m, c->source, label);
    if (target->position == c->first) {
        c->takes_back_edge = true;
        return c->back_edge_target;
    }
    if (is_inside(c, target))
        c->is_copied[target->position - c->first] = true;
    return cloned_label(c, target);
}

static void clone_ending(Clone *c, const Block *block, Id label) {
    Module *m = c->m;
    Id merge = merge_of(m, block->label);
    if (merge && !(block->position == c->first && is_loop_header(block))) {
        Id copy = copy_into(c, merge, label);
        for_each_id_operand (m, i, copy) {
            Id named = cloned_label(c, block_of(m, c->source, operand(m, copy, i)));
            set_operand(m, copy, i, named);
        }
    }
    Id terminator = copy_into(c, terminator_of(m, block->label), label);
    Id target = is_enabled(m, PASS_BRANCHES) ? decided_target(m, terminator) : 0;
    /* An inner loop keeps its back edge. */
    const Block *repeated = loop_repeated_by(c->source, block);
    if (target && (!repeated || repeated->label == target || repeated->position == c->first)) {
        take_only(m, terminator, target);
        c->only_target[block->position - c->first] = target;
    }
    for_each_target (m, i, terminator) {
        Id next = follow_edge(c, operand(m, terminator, i));
        set_operand(m, terminator, i, next);
    }
    c->instructions += 2;
}

static void finish_block(Clone *c, const Block *block) {
    Module *m = c->m;
    Id label = c->labels[block->position - c->first];
    if (!c->is_copied[block->position - c->first]) {
        if (label)
            emit(m, label, SpvOpUnreachable, 0, NO_OPERANDS);
    } else if (is_loop_header(block) && block->position != c->first) {
        for_each_phi (m, phi, block->label)
            fill_phi(c, note(c->values, phi), phi, block);
    }
}

void clone_blocks(Clone *c) {
    Module *m = c->m;
    const Block *first = &c->source->blocks[c->first], *end = &c->source->blocks[c->end];
    allocate(c);
    c->is_copied[0] = true;
    for (const Block *block = first; block != end; block++) {
        if (!c->is_copied[block->position - c->first])
            continue;
        Id label = c->labels[block->position - c->first], body_end = end_of_body(m, block->label);
        for (Id inst = next_of(m, block->label); inst != body_end; inst = next_of(m, inst)) {
            spend(m, 4 + operand_count(m, inst) / 4);
            if (block != first || opcode(m, inst) != SpvOpPhi)
                clone_instruction(c, inst, block, label);
        }
        clone_ending(c, block, label);
    }
    for (const Block *block = first; block != end; block++)
        finish_block(c, block);
}

bool can_move_branch_out_of_header(const Function *function, const Block *header) {
    uint32_t into_body = 0;
    for_each_successor (function, successor, header)
        into_body +=
            successor->position != header->merge && successor->position != header->continue_target;
    return into_body < 2;
}
