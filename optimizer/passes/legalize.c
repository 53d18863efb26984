/* Mends things that are harmless while optimizing but that validators reject. It runs last: the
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

/* So may a mesh's size, to more than the entry point declares. A copy passes as no constant. */
static void hide_excess_mesh_size(Module *m, Id inst) {
    for_each_inst (m, mode, m->sections[SECTION_EXECUTION_MODES]) {
        bool is_primitives = literal(m, mode, 1) == SpvExecutionModeOutputPrimitivesEXT;
        Id count = operand(m, inst, is_primitives);
        spend(m, 1);
        if ((is_primitives || literal(m, mode, 1) == SpvExecutionModeOutputVertices) &&
            is_constant(m, count) && constant_index(m, count) > literal(m, mode, 2)) {
            Id copy = emit(m, inst, SpvOpCopyObject, type_of(m, count), OPERANDS(count));
            set_operand(m, inst, is_primitives, copy);
        }
    }
}

bool legalize(Module *m, Function *function) {
    for_each_block (m, block, function) {
        if (block->in_continue_construct &&
            opcode(m, terminator_of(m, block->label)) == SpvOpUnreachable)
            connect_dead_end(m, function, block);
        if (!m->input.has_negative_constants && !m->input.has_meshes)
            continue;
        for_each_inst (m, inst, block->label) {
            if (is_access_chain(m, inst))
                hide_negative_indices(m, inst);
            else if (opcode(m, inst) == SpvOpSetMeshOutputsEXT)
                hide_excess_mesh_size(m, inst);
        }
    }
    return false;
}
