/* One walk over the types and constants: classifies them, bakes specialization constants, indexes
 * them for `declare`, and merges equal constants. */
#include "core/table.h"
#include "passes/passes.h"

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

/* SPIR-V forbids two of these with equal operands, which merging constants can bring about. */
static bool is_unique_type(uint32_t op) {
    return op != SpvOpTypeRuntimeArray && op != SpvOpTypePointer && op != OP_TYPE_UNTYPED_POINTER;
}

/* Returns an equal declaration that came earlier, or 0. A decorated one equals no other. */
static Id index_declaration(Module *m, Id inst) {
    if (has_flag(m, inst, FLAG_DECORATED))
        return 0;
    m->rows[inst].type = resolve(m, type_of(m, inst));
    Id *slot = table_slot(m, &m->memory.lasting, &m->declarations, contents_of(m, inst));
    Id twin = *slot;
    *slot = twin ? twin : inst;
    return twin;
}

static void process_type(Module *m, Id type) {
    resolve_operands(m, type);
    classify_type(m, type);
    uint32_t op = opcode(m, type);
    if (op == SpvOpTypeStruct || op == SpvOpTypeArray)
        return;
    Id twin = index_declaration(m, type);
    if (twin && is_unique_type(op))
        replace(m, type, twin);
}

static void process_constant(Module *m, Id constant) {
    resolve_operands(m, constant);
    Id twin = index_declaration(m, constant);
    if (twin && is_enabled(m, PASS_DUPLICATES)) {
        replace(m, constant, twin);
        record_fired(m, PASS_DUPLICATES);
    }
}

void process_declarations(Module *m) {
    m->has_baked_values = m->options->baked_push_words;
    bool specializes = m->options->specialize || m->options->spec_value_count;
    for_each_global (m, inst) {
        m->declare_before = inst;
        if (has_trait(m, inst, TRAIT_TYPE)) {
            process_type(m, inst);
        } else if (opcode(m, inst) == SpvOpVariable) {
            m->has_private_variables |= literal(m, inst, 0) == SpvStorageClassPrivate;
        } else if (opcode(m, inst) == SpvOpUndef) {
            process_constant(m, inst);
        } else {
            if (specializes && bake_spec_constant(m, inst))
                m->has_baked_values = m->has_changed = true;
            m->has_spec_constants |= is_scalar_spec_constant(opcode(m, inst));
            if (is_known_constant(m, inst)) {
                set_flag(m, inst, FLAG_CONSTANT);
                m->has_negative_constants |= is_negative_constant(m, inst);
                process_constant(m, inst);
            }
        }
    }
    m->declare_before = m->sections[SECTION_GLOBALS];
}
