/* What a pipeline chooses: the entry point, and the specialization constants' values. A constant
 * is baked where it stands, since array types and decorations may depend on it. */
#include "passes/passes.h"
#include "rules/rules.h"

static HoneStage stage_of(uint32_t model) {
    enum {
        TASK_EXT = 5364,
        MESH_EXT = 5365
    };
    if (model <= SpvExecutionModelGLCompute)
        return (HoneStage)(HONE_STAGE_VERTEX + model);
    if (model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR)
        return (HoneStage)(HONE_STAGE_RAY_GENERATION + model - SpvExecutionModelRayGenerationKHR);
    if (model == SpvExecutionModelTaskNV || model == TASK_EXT)
        return HONE_STAGE_TASK;
    return model == SpvExecutionModelMeshNV || model == MESH_EXT ? HONE_STAGE_MESH : HONE_STAGE_ANY;
}

void select_entry_point(Module *m) {
    const HoneOptions *options = m->options;
    if (!options->entry_point)
        return;
    bool found = false;
    Notes *is_kept = open_notes(m);
    for_each_inst (m, entry, m->sections[SECTION_ENTRY_POINTS]) {
        if (string_equals(m, entry, 2, options->entry_point) &&
            (!options->stage || options->stage == stage_of(literal(m, entry, 0)))) {
            found = true;
            set_note(is_kept, operand(m, entry, 1), true);
        } else {
            remove_inst(m, entry);
            m->outcome.has_changed = true;
        }
    }
    if (!found)
        fail(m, HONE_ERROR_ARGUMENT, "it has no entry point \"%.64s\"%s", options->entry_point,
             options->stage ? " for this stage" : "");
    for_each_inst (m, mode, m->sections[SECTION_EXECUTION_MODES])
        if (!note(is_kept, operand(m, mode, 0)))
            remove_inst(m, mode);
}

static const HoneSpecValue *given_value(Module *m, Id spec_id) {
    spend(m, (uint32_t)(m->options->spec_value_count / 16));
    for (size_t i = m->options->spec_value_count; spec_id && i-- > 0;)
        if (m->options->spec_values[i].id == literal(m, spec_id, 2))
            return &m->options->spec_values[i];
    return NULL;
}

static void bake_scalar(Module *m, Id inst) {
    Id spec_id = find_decoration(m, inst, SpvDecorationSpecId);
    const HoneSpecValue *value = given_value(m, spec_id);
    Shape shape = shape_of(m, inst);
    if (shape.lanes != 1)
        unsupported(m, "specialization constant %u has an unknown type", literal(m, spec_id, 2));
    uint64_t bits = literal_bits(m, inst);
    if (shape.kind == KIND_BOOL)
        bits = value ? value->bits != 0 : opcode(m, inst) == SpvOpSpecConstantTrue;
    else if (value)
        bits = value->bits;
    rewrite_as_constant(m, inst, bits);
    if (spec_id)
        remove_decoration(m, inst, spec_id);
}

static bool has_constant_operands(const Module *m, Id inst) {
    for_each_id_operand (m, i, inst)
        if (!is_constant(m, operand(m, inst, i)) && opcode(m, operand(m, inst, i)) != SpvOpUndef)
            return false;
    return true;
}

static Id with_member(Module *m, Id composite, uint32_t index, Id value) {
    uint32_t count = member_count(m, type_of(m, composite));
    IdList members = {0};
    spend(m, count < MAX_OPERANDS ? count : 0);
    for (uint32_t i = 0; i < count && count < MAX_OPERANDS; i++) {
        push(m, &members, i == index ? value : constant_member(m, composite, i));
        if (!is_constant(m, members.items[i]))
            return 0;
    }
    return members.count
               ? declare(m, SpvOpConstantComposite, type_of(m, composite), list_operands(&members))
               : 0;
}

static Id evaluate_insert(Module *m, Id insert) {
    IdList levels = {0};
    Id part = operand(m, insert, 1);
    for (uint32_t i = 2; i < operand_count(m, insert); i++) {
        push(m, &levels, part);
        part = constant_member(m, part, literal(m, insert, i));
    }
    Id value = part ? operand(m, insert, 0) : 0;
    for (uint32_t i = levels.count; value && i-- > 0;)
        value = with_member(m, levels.items[i], literal(m, insert, 2 + i), value);
    return value;
}

/* The value of an OpSpecConstantOp, by the rules for the instruction that it stands for. */
static Id evaluate_operation(Module *m, Id inst) {
    if (!has_constant_operands(m, inst) || !type_has_flag(m, inst, FLAG_PLAIN))
        return 0;
    IdList words = copy_operands(m, inst, 1);
    Id plain = make(m, literal(m, inst, 0), type_of(m, inst), list_operands(&words));
    switch (opcode(m, plain)) {
    case SpvOpCompositeExtract:
        return simplify_extract(m, plain);
    case SpvOpVectorShuffle:
        return simplify_gather(m, plain);
    case SpvOpCompositeInsert:
        return evaluate_insert(m, plain);
    case SpvOpSelect:
        return shape_of(m, plain).lanes ? fold_constants(m, plain) : simplify_select(m, plain);
    default:
        return fold_constants(m, plain);
    }
}

/* One whose result is undefined stays for the driver, with constants for operands. */
static bool bake_operation(Module *m, Id inst) {
    Id value = evaluate_operation(m, inst);
    if (!is_constant(m, value))
        return false;
    IdList words = copy_operands(m, value, 0);
    rewrite(m, inst, opcode(m, value), list_operands(&words));
    return true;
}

static bool bake(Module *m, Id inst) {
    switch (opcode(m, inst)) {
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        bake_scalar(m, inst);
        return true;
    case SpvOpSpecConstantComposite:
    case OP_SPEC_CONSTANT_REPLICATE:
        if (!has_constant_operands(m, inst))
            return false;
        set_opcode(m, inst,
                   opcode(m, inst) == SpvOpSpecConstantComposite ? SpvOpConstantComposite
                                                                 : OP_CONSTANT_REPLICATE);
        return true;
    case SpvOpSpecConstantOp:
        return bake_operation(m, inst);
    default:
        return false;
    }
}

void bake_spec_constant(Module *m, Id inst) {
    if ((m->options->specialize || m->options->spec_value_count) && bake(m, inst)) {
        m->input.has_baked_constants = true;
        m->outcome.has_changed = true;
    }
}

void check_array_lengths(Module *m) {
    if (!m->input.has_baked_constants)
        return;
    for_each_global (m, type) {
        Lanes length;
        if (opcode(m, type) == SpvOpTypeArray && read_lanes(m, operand(m, type, 1), &length) &&
            (length.shape.is_signed ? sign_extend(length.bits[0], length.shape.width) < 1
                                    : !length.bits[0]))
            fail(m, HONE_ERROR_ARGUMENT, "the specialization values give an array no elements");
    }
}
