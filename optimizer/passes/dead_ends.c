/* A continue construct must lead to its back edge on every path, even from a merge block that
 * nothing reaches. The graph ends such a block with OpUnreachable, so this has to run last: it
 * sends the block on to the end of the construct around it. */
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

bool connect_dead_ends(Module *m, Function *function) {
    for_each_block (m, block, function) {
        if (!block->in_continue_construct ||
            opcode(m, terminator_of(m, block->label)) != SpvOpUnreachable)
            continue;
        if (block->is_reachable)
            unsupported(m, "a continue construct would not reach its back edge");
        lead_on(m, block, function->blocks[function->blocks[block->header].merge].label);
    }
    return false;
}
