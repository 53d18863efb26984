#include "analysis/cost.h"

#include "analysis/effects.h"
#include "analysis/scalars.h"

static uint32_t cost_of_access(const Module *m, Id pointer) {
    if (is_own_memory(m, pointer) || storage_class(m, pointer) == SpvStorageClassInput)
        return 1;
    return is_immutable(m, pointer) ? COST_OF_UNIFORM_READ : COST_OF_MEMORY;
}

static uint32_t cost_of_lane(const Module *m, Id inst) {
    uint32_t code = code_of(m, inst);
    if (is_integer_division(code))
        return is_constant(m, operand(m, inst, 1)) ? COST_OF_FUNCTION : COST_OF_DIVISION;
    if (code == SpvOpIMul)
        return COST_OF_PRODUCT;
    bool is_function = code >= GLSL(Sin) && code <= GLSL(InverseSqrt);
    return is_function || code == SpvOpFDiv ? COST_OF_FUNCTION : 1;
}

uint32_t cost_of(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op == SpvOpLoad || op == SpvOpStore)
        return type_has_flag(m, inst, FLAG_HANDLE) ? 0 : cost_of_access(m, operand(m, inst, 0));
    if (is_access_chain(m, inst)) {
        uint32_t varying_indices = 0;
        for (uint32_t i = 1; i < operand_count(m, inst); i++)
            varying_indices += !is_constant(m, operand(m, inst, i));
        return varying_indices;
    }
    if (is_conditional(m, inst))
        return COST_OF_BRANCH;
    if (may_be_move(m, inst) || type_has_flag(m, inst, FLAG_HANDLE) || op == SpvOpPhi ||
        op == SpvOpVariable || op == SpvOpBranch || op == SpvOpSelectionMerge ||
        op == SpvOpLoopMerge)
        return 0;
    if (!is_pure(m, inst) || type_has_flag(m, operand(m, inst, 0), FLAG_HANDLE))
        return COST_OF_MEMORY;
    /* A dot product costs what its operands hold, and a matrix's product what the matrix does. */
    uint32_t lanes = scalar_count(m, type_of(m, inst));
    uint32_t read = scalar_count(m, type_of(m, operand(m, inst, 0)));
    lanes = read > lanes ? read : lanes;
    return (lanes < SMALL_AGGREGATE ? lanes : SMALL_AGGREGATE) * cost_of_lane(m, inst);
}

uint64_t cost_of_blocks(const Loops *loops, uint32_t first, uint32_t end) {
    uint64_t cost = 0;
    for (uint32_t at = first; at < end; at++)
        for_each_inst (loops->m, inst, loops->function->blocks[at].label)
            cost += cost_of(loops->m, inst) * loops->around[at]->weight;
    return cost;
}
