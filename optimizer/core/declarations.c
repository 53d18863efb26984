#include "core/declarations.h"

#include "core/table.h"
#include "core/types.h"

static bool is_known_constant(const Module *m, Id inst) {
    switch (opcode(m, inst)) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantNull:
        return true;
    case SpvOpConstantComposite:
    case OP_CONSTANT_REPLICATE:
        for (uint32_t i = 0; i < operand_count(m, inst); i++)
            if (!is_constant(m, operand(m, inst, i)))
                return false;
        return operand_count(m, inst) > 0;
    default:
        return false;
    }
}

/* A decorated declaration equals no other. */
static Id enter_in_table(Module *m, Id inst) {
    if (has_flag(m, inst, FLAG_DECORATED))
        return 0;
    m->rows[inst].type = resolve(m, type_of(m, inst));
    Id *slot = table_slot(m, &m->memory.lasting, &m->declarations, contents_of(m, inst));
    if (*slot)
        return *slot;
    *slot = inst;
    return 0;
}

Id index_declaration(Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (has_trait(m, inst, TRAIT_TYPE)) {
        resolve_operands(m, inst);
        classify_type(m, inst);
        return op == SpvOpTypeStruct || op == SpvOpTypeArray ? 0 : enter_in_table(m, inst);
    }
    if (is_known_constant(m, inst)) {
        resolve_operands(m, inst);
        set_flag(m, inst, FLAG_CONSTANT);
        m->input.has_negative_constants |= is_negative_constant(m, inst);
        return enter_in_table(m, inst);
    }
    m->input.has_spec_constants |= is_scalar_spec_constant(op);
    m->input.has_private_variables |=
        op == SpvOpVariable && literal(m, inst, 0) == SpvStorageClassPrivate;
    return op == SpvOpUndef ? enter_in_table(m, inst) : 0;
}
