#include "analysis/invariance.h"

#include "analysis/effects.h"

uint32_t least_depth(const Invariance *invariance, Id value, const Loop *loop) {
    uint32_t depth = shared_loop(loop, loop_around(invariance->loops, value))->depth;
    uint32_t least = note(invariance->depths, value) - 1;
    return least < depth ? least : depth;
}

/* One that can be loaded again wherever its user goes. */
static bool is_plain_image(const Module *m, Id value) {
    Id load = opcode(m, value) == SpvOpImage ? operand(m, value, 0) : value;
    return type_has_flag(m, load, FLAG_HANDLE) && opcode(m, load) == SpvOpLoad &&
           !is_in_block(m, operand(m, load, 0));
}

static bool reads_size(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op != SpvOpArrayLength && !is_plain_image(m, operand(m, inst, 0)))
        return false;
    return op == SpvOpArrayLength || op == SpvOpImageQuerySize || op == SpvOpImageQueryLevels ||
           op == SpvOpImageQuerySamples ||
           (op == SpvOpImageQuerySizeLod && is_splat_of(m, operand(m, inst, 1), 0));
}

static bool reads_uniform_buffer(const Module *m, Id inst) {
    Id pointer = operand(m, inst, 0);
    return opcode(m, inst) == SpvOpLoad && is_plain_access(m, inst) && is_immutable(m, pointer) &&
           storage_class(m, pointer) == SpvStorageClassUniform;
}

/* Given operands that are the same. A division gets a test of its divisor when it moves. */
static bool gives_the_same_anywhere(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op == SpvOpLoad)
        return is_immutable(m, operand(m, inst, 0)) && can_speculate(m, inst);
    /* A driver may fetch the descriptor here, and the array may end before it. */
    if (is_access_chain(m, inst) && is_descriptor_array(m, operand(m, inst, 0)))
        return false;
    if (is_integer_division(op))
        return shape_of(m, inst).lanes == 1;
    if (glsl_function(m, inst) || (op >= SpvOpMatrixTimesScalar && op <= SpvOpUMulExtended) ||
        op == SpvOpTranspose)
        return is_pure(m, inst) && type_has_flag(m, inst, FLAG_PLAIN);
    return can_speculate(m, inst);
}

void update_invariance(Invariance *invariance, Id inst) {
    const Loops *loops = invariance->loops;
    Module *m = loops->m;
    const Block *block = block_holding(m, loops->function, inst);
    const Loop *loop = loops->around[block->position];
    set_note(invariance->depths, inst, 0);
    uint32_t depth = 0;
    for_each_id_operand (m, i, inst) {
        Id value = id_operand(m, inst, i);
        uint32_t least = is_plain_image(m, value) ? 0 : least_depth(invariance, value, loop);
        depth = least > depth ? least : depth;
        if (depth == loop->depth)
            return;
    }
    if (has_flag(m, inst, FLAG_OTHER_DECORATION | FLAG_PINNED) ||
        type_has_flag(m, inst, FLAG_STORAGE_ONLY))
        return;
    if (reads_size(m, inst) || reads_uniform_buffer(m, inst)) {
        const Block *from = readable_from(m, invariance->readable[block->position], inst);
        uint32_t least = from ? shared_loop(loop, loops->around[from->position])->depth : NONE;
        depth = least > depth ? least : depth;
    } else if (!gives_the_same_anywhere(m, inst)) {
        return;
    }
    if (depth < loop->depth)
        set_note(invariance->depths, inst, depth + 1);
}

Invariance find_invariance(const Loops *loops) {
    Module *m = loops->m;
    Invariance invariance = {loops, find_readable(m, loops->function), open_notes(m)};
    for_each_block (m, block, loops->function)
        if (loops->around[block->position]->depth && block->is_reachable)
            for_each_inst (m, inst, block->label)
                if (type_of(m, inst) && opcode(m, inst) != SpvOpPhi)
                    update_invariance(&invariance, inst);
    return invariance;
}
