/* Merges a block into its only predecessor, and bypasses an arm of an `if` that is empty. */
#include "passes/passes.h"

static bool can_absorb(const Module *m, const Block *block, const Block *next) {
    if (next->predecessor_count != 1 || next->is_merge || next->is_continue_target)
        return false;
    if (!merge_of(m, block->label))
        return true;
    /* A loop header's merge instruction moves down, and must still precede a branch. */
    uint32_t op = opcode(m, terminator_of(m, next->label));
    return is_loop_header(block) && !merge_of(m, next->label) &&
           (op == SpvOpBranch || op == SpvOpBranchConditional);
}

static void absorb(Module *m, Id label, Id next) {
    Id merge = merge_of(m, label);
    remove_inst(m, terminator_of(m, label));
    while (next_of(m, next) != next) {
        Id inst = next_of(m, next);
        if (opcode(m, inst) == SpvOpPhi)
            replace(m, inst, operand(m, inst, 0));
        else
            move_before(m, label, inst);
    }
    if (merge)
        move_before(m, terminator_of(m, label), merge);
    redirect_uses(m, next, label);
}

static bool absorb_successors(Module *m, Function *function, const Block *block) {
    bool changed = false;
    while (opcode(m, terminator_of(m, block->label)) == SpvOpBranch) {
        const Block *next = block_of(m, function, operand(m, terminator_of(m, block->label), 0));
        if (next == block || !can_absorb(m, block, next))
            break;
        absorb(m, block->label, next->label);
        changed = true;
    }
    return changed;
}

static bool bypass_empty_arm(Module *m, Function *function, const Block *block) {
    Id terminator = terminator_of(m, block->label), merge = merge_of(m, block->label);
    if (opcode(m, merge) != SpvOpSelectionMerge || opcode(m, terminator) != SpvOpBranchConditional)
        return false;
    Id join = operand(m, merge, 0);
    for (uint32_t side = 1; side <= 2; side++) {
        const Block *arm = block_of(m, function, operand(m, terminator, side));
        Id first = next_of(m, arm->label), other = operand(m, terminator, 3 - side);
        if (opcode(m, first) == SpvOpBranch && operand(m, first, 0) == join && other != join &&
            other != arm->label && arm->predecessor_count == 1 && !arm->is_merge &&
            !arm->is_continue_target) {
            set_operand(m, terminator, side, join);
            redirect_uses(m, arm->label, block->label);
            return true;
        }
    }
    return false;
}

bool merge_blocks(Module *m, Function *function) {
    if (!is_enabled(m, PASS_BLOCKS))
        return false;
    for_each_block (m, block, function) {
        if (resolve(m, block->label) != block->label || !block->is_reachable)
            continue;
        bool changed = absorb_successors(m, function, block);
        if (bypass_empty_arm(m, function, block) || changed) {
            graph_changed(function);
            record_fired(m, PASS_BLOCKS);
        }
    }
    return false;
}
