#include "analysis/worth.h"

#include "analysis/pointers.h"
#include "core/calls.h"

static bool is_operation(const Module *m, Id inst) {
    uint32_t op = opcode(m, inst);
    if (op == SpvOpLoad || op == SpvOpStore)
        return !is_own_memory(m, operand(m, inst, 0));
    if (op == SpvOpExtInst)
        return glsl_function(m, inst);
    return is_conditional(m, inst) ||
           !(has_trait(m, inst, TRAIT_TERMINATOR) || is_access_chain(m, inst) ||
             op == SpvOpVariable || op == SpvOpPhi || op == SpvOpSelectionMerge ||
             op == SpvOpLoopMerge || op == SpvOpBitcast ||
             (op >= SpvOpVectorShuffle && op <= SpvOpCopyObject));
}

/* Calls can multiply a small module beyond any number. */
static void add_bulk(Bulk *sum, Bulk more) {
    if (sum->instructions < INT64_MAX / 4 && more.instructions < INT64_MAX / 4) {
        sum->instructions += more.instructions;
        sum->operations += more.operations;
    }
}

Bulk measure_bulk(Module *m) {
    Scope scope = enter_scope(m);
    Bulk *bulks = scratch_array(m, Bulk, m->function_count), total = {0};
    for_each_function (m, function, CALLEES_FIRST) {
        Bulk *own = &bulks[function - m->functions];
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                if (opcode(m, inst) == SpvOpFunctionCall)
                    add_bulk(own, bulks[callee_of(m, inst) - m->functions]);
                else
                    add_bulk(own, (Bulk){1, is_operation(m, inst)});
        if (function->is_entry_point)
            add_bulk(&total, *own);
    }
    leave_scope(m, scope);
    return total;
}

static bool is_all_compute(const Module *m) {
    for_each_inst (m, entry, m->sections[SECTION_ENTRY_POINTS])
        if (literal(m, entry, 0) != SpvExecutionModelGLCompute)
            return false;
    return true;
}

static bool saves_one_part_in(const Module *m, Bulk bulk, uint64_t parts) {
    const Savings *savings = &m->outcome.savings;
    return savings->work > (savings->work_before + (uint64_t)bulk.operations) / parts;
}

static bool runs_faster(const Module *m, Bulk bulk) {
    const Savings *savings = &m->outcome.savings;
    if (m->outcome.fired & PASS_BIT(LOOP_GUARDS) || savings->copied_scalars > MAX_ARRAY_SCALARS)
        return true;
    /* A small gain in a graphics stage is not worth a hitch in a precompiled game. */
    if (!is_all_compute(m))
        return saves_one_part_in(m, bulk, SMALLEST_SAVING_IN_GRAPHICS);
    return saves_one_part_in(m, bulk, SMALLEST_SAVING_IN_COMPUTE) ||
           savings->copied_scalars > SMALL_AGGREGATE || savings->has_workgroup_zeroing ||
           savings->clamps_in_loops >= FEWEST_CLAMPS_WORTH_REMOVING;
}

static bool compiles_sooner(Bulk before, Bulk after) {
    return (before.operations - after.operations >= FEWEST_DEAD_OPERATIONS &&
            after.operations <= before.operations / 3 * 2) ||
           (before.instructions - after.instructions >= FEWEST_DEAD_INSTRUCTIONS &&
            after.instructions <= before.instructions / 4);
}

HoneWorth judge_worth(Module *m, Bulk before) {
    Bulk after = measure_bulk(m);
    if (runs_faster(m, after))
        return HONE_WORTH_RUNS_FASTER;
    bool stays_rolled = m->outcome.fired & PASS_BIT(KEEP_ROLLED);
    return stays_rolled || compiles_sooner(before, after) ? HONE_WORTH_COMPILES_SOONER
                                                          : HONE_WORTH_NOTHING;
}
