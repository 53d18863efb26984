/* Branches whose outcome is known. */
#include "rules/rules.h"

static Id switch_target(Module *m, Id terminator) {
    Id target = operand(m, terminator, 1);
    Lanes selector;
    if (!read_lanes(m, operand(m, terminator, 0), &selector)) {
        for_each_id_operand (m, i, terminator)
            if (i > 1 && operand(m, terminator, i) != target)
                return 0;
        return target;
    }
    uint32_t width = selector.shape.width;
    for (uint32_t i = next_id_operand(m, terminator, 2), at = 2; i != NONE;
         at = i + 1, i = next_id_operand(m, terminator, at)) {
        uint64_t high = i - at == 2 ? literal(m, terminator, at + 1) : 0;
        if (((high << 32 | literal(m, terminator, at)) & low_bits(width)) == selector.bits[0])
            return operand(m, terminator, i);
    }
    return target;
}

Id decided_target(Module *m, Id terminator) {
    if (opcode(m, terminator) == SpvOpSwitch)
        return switch_target(m, terminator);
    if (opcode(m, terminator) != SpvOpBranchConditional)
        return 0;
    Id condition = operand(m, terminator, 0);
    Id if_true = operand(m, terminator, 1), if_false = operand(m, terminator, 2);
    if (if_true == if_false || is_splat_of(m, condition, true))
        return if_true;
    return is_splat_of(m, condition, false) ? if_false : 0;
}

void take_only(Module *m, Id terminator, Id target) {
    if (opcode(m, terminator) == SpvOpSwitch)
        rewrite(m, terminator, SpvOpSwitch, OPERANDS(make_uint(m, 0), target));
    else
        rewrite(m, terminator, SpvOpBranch, OPERANDS(target));
    record_fired(m, PASS_BRANCHES);
}
