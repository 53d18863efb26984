/* Mends two things that are harmless while optimizing but that validators reject. It runs last: the
 * graph, built again, would undo the first. */
#include "analysis/pointers.h"
#include "passes/passes.h"

static void lead_on(Module *m, const Block *block, Id target) {
    rewrite(m, terminator_of(m, block->label), SpvOpBranch, OPERANDS(target));
    for_each_phi (m, phi, target) {
        IdList operands = copy_operands(m, phi, 0);
        push(m, &operands, make_undef(m, type_of(m, phi)));
        push(m, &operands, block->label);
        rewrite(m, phi, SpvOpPhi, list_operands(&operands));
    }
}

/* A continue construct must lead to its back edge, even from a merge block that nothing reaches. */
static void connect_dead_end(Module *m, const Function *function, const Block *block) {
    if (block->is_reachable)
        unsupported(m, "a continue construct would not reach its back edge");
    lead_on(m, block, function->blocks[function->blocks[block->header].merge].label);
}

/* An index may fold to a negative number in code that never runs. The same bits pass unsigned. */
static void hide_negative_indices(Module *m, Id chain) {
    for (uint32_t i = 1; i < operand_count(m, chain); i++) {
        Id index = operand(m, chain, i);
        if (!is_negative_constant(m, index))
            continue;
        Id type = declare(m, SpvOpTypeInt, 0, OPERANDS(shape_of(m, index).width, 0));
        Id same_bits = make_splat(m, type, literal_bits(m, index));
        set_operand(m, chain, i, same_bits);
    }
}

bool legalize(Module *m, Function *function) {
    for_each_block (m, block, function) {
        if (block->in_continue_construct &&
            opcode(m, terminator_of(m, block->label)) == SpvOpUnreachable)
            connect_dead_end(m, function, block);
        if (!m->has_negative_constants)
            continue;
        for_each_inst (m, inst, block->label)
            if (is_access_chain(m, inst))
                hide_negative_indices(m, inst);
    }
    return false;
}
