/* Images and samplers must be made in the block that uses them. Where inlining or the removal of a
 * copy has parted one from a user, it is made again there. */
#include "passes/passes.h"

static bool can_repeat_handle(const Module *m, Id handle) {
    if (opcode(m, handle) == SpvOpLoad)
        return storage_class(m, operand(m, handle, 0)) == SpvStorageClassUniformConstant;
    return has_trait(m, handle, TRAIT_PURE);
}

bool repeat_handles(Module *m, Function *function) {
    if (!function->handles_may_have_strayed)
        return false;
    function->handles_may_have_strayed = false;
    for_each_block (m, block, function) {
        for_each_inst_reverse (m, inst, block->label) {
            if (opcode(m, inst) == SpvOpPhi || has_trait(m, inst, TRAIT_TERMINATOR))
                continue;
            for_each_id_operand (m, i, inst) {
                Id handle = operand(m, inst, i);
                if (!type_has_flag(m, handle, FLAG_HANDLE) ||
                    parent_of(m, handle) == block->label || !is_in_block(m, handle) ||
                    !can_repeat_handle(m, handle))
                    continue;
                spend(m, 16);
                Id copy = make_copy(m, handle);
                insert_before(m, inst, copy);
                set_operand(m, inst, i, copy);
            }
        }
    }
    return false;
}
