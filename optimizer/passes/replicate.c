/* A composite constant whose constituents are all the same becomes a replicated one. */
#include "passes/passes.h"

/* Not by id alone: the duplicates pass may be off. */
static bool are_equal(const Module *m, Id a, Id b) {
    return type_of(m, a) == type_of(m, b) && have_same_bits(m, a, b);
}

static bool is_splat(const Module *m, Id composite) {
    for (uint32_t i = 1; i < operand_count(m, composite); i++)
        if (!are_equal(m, operand(m, composite, i), operand(m, composite, 0)))
            return false;
    /* WorkgroupSize, and the (0, 0) at which a subpass input is read, must be plain composites. */
    bool may_be_subpass_coordinate =
        m->input.has_input_attachments && shape_of(m, composite).kind == KIND_INT &&
        operand_count(m, composite) == 2 && is_splat_of(m, composite, 0);
    return operand_count(m, composite) > 1 && !may_be_subpass_coordinate &&
           !has_flag(m, composite, FLAG_PINNED);
}

void replicate_composites(Module *m) {
    if (!is_enabled(m, PASS_REPLICATE))
        return;
    bool changed = false;
    for_each_global (m, inst) {
        uint32_t op = opcode(m, inst);
        if ((op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite) &&
            is_splat(m, inst)) {
            rewrite(m, inst,
                    op == SpvOpConstantComposite ? OP_CONSTANT_REPLICATE
                                                 : OP_SPEC_CONSTANT_REPLICATE,
                    OPERANDS(operand(m, inst, 0)));
            changed = true;
        }
    }
    if (changed) {
        declare_extension(m, CAPABILITY_REPLICATED_COMPOSITES, "SPV_EXT_replicated_composites");
        record_fired(m, PASS_REPLICATE);
    }
}
