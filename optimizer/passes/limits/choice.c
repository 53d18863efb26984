/* Which loops gain from new limits. The price is a second copy, and the work before the loop. */
#include "passes/limits/choice.h"

#include "analysis/cost.h"
#include "analysis/divergence.h"
#include "analysis/pointers.h"
#include "cloning/versions.h"

/* Such a value has no one definition once that loop has two versions. */
static bool reads_chosen_loop(const Loops *loops, BoundedLoop *const *chosen,
                              const BoundedLoop *found) {
    bool reads = chosen[loop_around(loops, found->end.limit.value) - loops->items];
    for (uint32_t i = 0; i < found->count; i++)
        reads |= chosen[loop_around(loops, found->bounds[i].limit.value) - loops->items] != NULL;
    for (uint32_t i = 0; i < found->linear.count; i++)
        reads |=
            chosen[loop_around(loops, found->linear.nodes[i].value.value) - loops->items] != NULL;
    return reads;
}

/* A stride that is not constant takes a division, which an outer loop has to share. */
static bool starts_cheaply(const Loops *loops, const Loop *loop, const Linear *linear) {
    bool divides = false, is_shared = loop->outer->depth;
    for (uint32_t i = 0; i < linear->count; i++) {
        const LinearNode *node = &linear->nodes[i];
        if (node->kind == LINEAR_PRODUCT)
            divides |= !is_constant(loops->m, linear->nodes[node->right].value.value);
        if (node->kind == LINEAR_FIXED)
            is_shared &= !is_inside_loop(loops, loop->outer, node->value.value);
    }
    return !divides || is_shared;
}

/* MinIterations and its kin would no longer be true. */
static bool has_promises_about_rounds(const Module *m, const Loop *loop) {
    uint32_t wishes = SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask;
    return literal(m, merge_of(m, loop->header->label), 2) & ~wishes;
}

/* A GPU reads once for all invocations while they agree on the counter. With limits of their own,
 * they no longer would. */
static bool parts_shared_reads(const Loops *loops, const Notes *divergent, const Loop *loop,
                               const BoundedLoop *found) {
    const Module *m = loops->m;
    bool diverges = note(divergent, found->value.value);
    for (uint32_t i = 0; i < found->count; i++)
        diverges |= note(divergent, found->bounds[i].limit.value) != 0;
    if (!diverges || m->options->is_for_cpu)
        return false;
    for_each_block_in (block, loop)
        for_each_inst (m, inst, block->label)
            if (opcode(m, inst) == SpvOpLoad && !note(divergent, inst) &&
                is_inside_loop(loops, loop, operand(m, inst, 0)) &&
                !has_constant_indices(m, operand(m, inst, 0), 1,
                                      pointee_type(m, base_of(m, operand(m, inst, 0)))))
                return true;
    return false;
}

static bool pays(const Loops *loops, const Notes *divergent, const Loop *loop,
                 const BoundedLoop *found) {
    uint64_t cost = cost_of_blocks(loops, loop->header->position, loop->header->merge);
    return cost_of_bounds(found) * loop->weight * SMALLEST_SHARE_OF_BOUNDS >= cost &&
           starts_cheaply(loops, loop, &found->linear) &&
           !parts_shared_reads(loops, divergent, loop, found);
}

/* The header's last run will have another counter, so nothing after the loop may depend on that. */
static void drop_leaking_loops(const Loops *loops, BoundedLoop **chosen) {
    Module *m = loops->m;
    for_each_block (m, block, loops->function) {
        for_each_inst (m, inst, block->label) {
            for_each_id_operand (m, i, inst) {
                Id value = id_operand(m, inst, i);
                const Loop *loop = loop_around(loops, value);
                BoundedLoop **found = &chosen[loop - loops->items];
                if (*found && parent_of(m, value) == loop->header->label &&
                    !construct_contains(loop->header, block) &&
                    (opcode(m, value) != SpvOpPhi || value == (*found)->counter))
                    *found = NULL;
            }
        }
    }
}

BoundedLoop **choose_bounded_loops(const Loops *loops) {
    Module *m = loops->m;
    BoundedLoop **chosen = scratch_array(m, BoundedLoop *, loops->count);
    const Notes *divergent = NULL;
    bool has_any = false;
    for_each_loop (loop, loops) {
        BoundedLoop found;
        /* A driver may unroll a loop whose limits are constants. */
        if (loop->trips || has_promises_about_rounds(m, loop) ||
            !can_add_fallback(loops->function, loop) || !find_bounded_loop(loops, loop, &found) ||
            reads_chosen_loop(loops, chosen, &found))
            continue;
        if (!divergent)
            divergent = find_divergent_values(m, loops->function);
        if (!pays(loops, divergent, loop, &found))
            continue;
        int64_t size = size_of_loop(m, loop) + SIZE_OF_LIMITS;
        if (size > m->budgets.versions)
            break;
        m->budgets.versions -= size;
        chosen[loop - loops->items] = memcpy(take_scratch(m, sizeof found), &found, sizeof found);
        has_any = true;
    }
    if (has_any)
        drop_leaking_loops(loops, chosen);
    for_each_loop (loop, loops)
        if (chosen[loop - loops->items])
            return chosen;
    return NULL;
}
