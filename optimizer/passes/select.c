/* An if/else that only picks values, for phis or for a store to one place, becomes OpSelect. What
 * its arms compute is then computed always, so they must be short and harmless. */
#include "analysis/effects.h"
#include "analysis/unset.h"
#include "passes/passes.h"

typedef struct Arm {
    Id label; /* the header's own, if the arm is empty */
    Id store; /* its last instruction, if that is a store */
    uint32_t vector_operations;
} Arm;

static bool computes_vector(const Module *m, Id inst) {
    return vector_length(m, type_of(m, inst)) &&
           (has_trait(m, inst, TRAIT_LANEWISE) || opcode(m, inst) == SpvOpVectorTimesScalar);
}

static bool match_arm(Module *m, Function *function, const Block *header, uint32_t side, Arm *arm) {
    const Block *block = block_of(m, function, operand(m, terminator_of(m, header->label), side));
    *arm = (Arm){.label = header->label};
    if (block->position == header->merge)
        return true;
    Id branch = terminator_of(m, block->label);
    if (block->predecessor_count != 1 || block->is_merge || block->is_continue_target ||
        opcode(m, branch) != SpvOpBranch ||
        operand(m, branch, 0) != function->blocks[header->merge].label)
        return false;
    arm->label = block->label;
    Id last = previous_of(m, branch);
    if (opcode(m, last) == SpvOpStore && is_plain_access(m, last))
        arm->store = last;
    uint32_t cost = 0;
    for (Id inst = next_of(m, block->label); inst != branch && inst != arm->store;
         inst = next_of(m, inst)) {
        cost += !is_access_chain(m, inst);
        arm->vector_operations += computes_vector(m, inst);
        if (cost > MAX_SPECULATED || !can_speculate(m, inst))
            return false;
    }
    return true;
}

static bool can_select(const Module *m, Id value) {
    return type_has_flag(m, value, FLAG_PLAIN) &&
           (shape_of(m, value).lanes ||
            (m->input.version >= SPIRV_1_4 && !type_has_flag(m, value, FLAG_HAS_ARRAY)));
}

/* A driver may choose one value for an unset variable in a phi, and another in a select. */
static bool may_be_unset(const Module *m, Id phi) {
    for (uint32_t i = 0; i < operand_count(m, phi); i += 2)
        if (opcode(m, operand(m, phi, i)) == SpvOpUndef && !is_filler(m, operand(m, phi, i)))
            return true;
    return false;
}

static bool is_in_arm(const Module *m, Id inst, const Arm arms[2]) {
    return parent_of(m, inst) == arms[0].label || parent_of(m, inst) == arms[1].label;
}

/* Each arm computes its own pointer, so equal ones have different ids. An arm writes nothing before
 * its store, so its loads are equal too. */
static bool are_same_value(const Module *m, const Arm arms[2], Id a, Id b, uint32_t depth) {
    if (a == b)
        return true;
    if (!depth || opcode(m, a) != opcode(m, b) || type_of(m, a) != type_of(m, b) ||
        operand_count(m, a) != operand_count(m, b) || operand_count(m, a) > MAX_PATH ||
        (m->rows[a].flags ^ m->rows[b].flags) & FLAG_DECORATED || !is_in_block(m, a) ||
        !(is_pure(m, a) ||
          (opcode(m, a) == SpvOpLoad && is_in_arm(m, a, arms) && is_in_arm(m, b, arms))))
        return false;
    for (uint32_t i = 0; i < operand_count(m, a); i++) {
        if (is_id_operand(m, a, i)
                ? !are_same_value(m, arms, operand(m, a, i), operand(m, b, i), depth - 1)
                : literal(m, a, i) != literal(m, b, i))
            return false;
    }
    return true;
}

static bool stores_match(const Module *m, const Arm arms[2]) {
    Id a = arms[0].store, b = arms[1].store;
    if (!a || !b)
        return !a && !b;
    return are_same_value(m, arms, operand(m, a, 0), operand(m, b, 0), 4) &&
           literal(m, a, 2) == literal(m, b, 2) && literal(m, a, 3) == literal(m, b, 3) &&
           can_select(m, operand(m, a, 1)) && !is_tied_to_its_store(m, operand(m, a, 1)) &&
           !is_tied_to_its_store(m, operand(m, b, 1));
}

static bool phis_match(const Module *m, const Block *join) {
    uint32_t count = 0;
    for_each_phi (m, phi, join->label)
        if (++count > MAX_SELECTS || !can_select(m, phi) || may_be_unset(m, phi))
            return false;
    return join->predecessor_count == 2;
}

static Id emit_select(Module *m, Id before, Id condition, Id if_true, Id if_false) {
    uint32_t lanes = shape_of(m, if_true).lanes;
    if (lanes > 1 && m->input.version < SPIRV_1_4) {
        Id splat[MAX_LANES] = {condition, condition, condition, condition};
        condition =
            emit(m, before, SpvOpCompositeConstruct, bool_type(m, lanes), (Operands){splat, lanes});
    }
    return emit(m, before, SpvOpSelect, type_of(m, if_true),
                OPERANDS(condition, if_true, if_false));
}

static void flatten(Module *m, const Block *header, const Block *join, const Arm arms[2]) {
    Id branch = terminator_of(m, header->label), condition = operand(m, branch, 0);
    remove_inst(m, merge_of(m, header->label));
    for (int side = 0; side < 2; side++) {
        Id label = arms[side].label;
        while (label != header->label && next_of(m, label) != terminator_of(m, label))
            move_before(m, branch, next_of(m, label));
    }
    if (arms[0].store) {
        Id store = arms[1].store;
        Id value =
            emit_select(m, store, condition, operand(m, arms[0].store, 1), operand(m, store, 1));
        set_operand(m, store, 1, value);
        remove_inst(m, arms[0].store);
    }
    for_each_phi (m, phi, join->label) {
        Id select = emit_select(m, branch, condition, phi_value_from(m, phi, arms[0].label),
                                phi_value_from(m, phi, arms[1].label));
        inherit_decorations(m, phi, select, FLAG_RELAXED);
        replace(m, phi, select);
    }
    rewrite(m, branch, SpvOpBranch, OPERANDS(join->label));
}

bool convert_to_selects(Module *m, Function *function) {
    if (!is_enabled(m, PASS_SELECT))
        return false;
    for_each_block (m, header, function) {
        Id merge = merge_of(m, header->label);
        if (opcode(m, merge) != SpvOpSelectionMerge || header->successor_count != 2 ||
            opcode(m, terminator_of(m, header->label)) != SpvOpBranchConditional ||
            literal(m, merge, 1) & SpvSelectionControlDontFlattenMask)
            continue;
        const Block *join = &function->blocks[header->merge];
        Arm arms[2];
        if (!is_loop_header(join) && match_arm(m, function, header, 1, &arms[0]) &&
            match_arm(m, function, header, 2, &arms[1]) && stores_match(m, arms) &&
            phis_match(m, join) &&
            arms[0].vector_operations + arms[1].vector_operations <= MAX_SPECULATED_VECTORS) {
            flatten(m, header, join, arms);
            graph_changed(function);
            record_fired(m, PASS_SELECT);
        }
    }
    return !function->graph_is_current;
}
