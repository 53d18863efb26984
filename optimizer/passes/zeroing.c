/* WebGPU zeroes every variable, by an initializer or by stores ahead of all else. That goes where
 * the shader is sure to write the whole variable before it reads any of it. */
#include "analysis/coverage.h"
#include "analysis/usage.h"
#include "passes/passes.h"

typedef struct Zeroed {
    Id variable;
    Function *user;
    IdList stores, reads; /* in the function's order */
} Zeroed;

static bool is_store(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpStore || opcode(m, inst) == SpvOpAtomicStore;
}

static bool has_vulkan_memory_model(const Module *m) {
    return literal(m, next_of(m, m->sections[SECTION_MEMORY_MODEL]), 1) == SpvMemoryModelVulkan;
}

/* Under Vulkan's memory model, a barrier orders only the accesses that say so. */
static bool is_orderly_access(const Module *m, Id access) {
    uint32_t mask = literal(m, access, opcode(m, access) == SpvOpLoad ? 1 : 2);
    if (is_own_memory(m, operand(m, access, 0)))
        return is_plain_access(m, access);
    return !(mask & SpvMemoryAccessVolatileMask) &&
           (!has_vulkan_memory_model(m) || mask & SpvMemoryAccessNonPrivatePointerMask);
}

/* Returns whether one function both writes and reads it, in ways that can be followed. */
static bool sort_accesses(Module *m, const Usage *usage, Zeroed *z) {
    *z = (Zeroed){.variable = usage->variable, .user = usage->user};
    for (uint32_t i = 0; i < usage->uses.count; i++) {
        Id use = usage->uses.items[i];
        uint32_t op = opcode(m, use);
        bool is_atomic = op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor;
        if (is_atomic || ((op == SpvOpLoad || op == SpvOpStore) && is_orderly_access(m, use)))
            push(m, is_store(m, use) ? &z->stores : &z->reads, use);
        else if (!is_access_chain(m, use))
            return false;
    }
    return !usage->escapes && !usage->is_shared && z->reads.count && z->stores.count;
}

static bool comes_before(Module *m, const Notes *times, const Function *function, Id a, Id b) {
    return note(times, a) < note(times, b) &&
           dominates(block_holding(m, function, a), block_holding(m, function, b));
}

static bool comes_before_all(Module *m, const Notes *times, const Function *function, Id inst,
                             const IdList *others, uint32_t first) {
    spend(m, others->count / 4);
    for (uint32_t i = first; i < others->count; i++)
        if (inst != others->items[i] && !comes_before(m, times, function, inst, others->items[i]))
            return false;
    return true;
}

static bool shares_workgroup_memory(const Module *m, Id inst) {
    uint32_t needed = SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsAcquireReleaseMask;
    if (has_vulkan_memory_model(m))
        needed |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    uint32_t semantics = constant_index(m, operand(m, inst, 2));
    return opcode(m, inst) == SpvOpControlBarrier &&
           constant_index(m, operand(m, inst, 0)) == SpvScopeWorkgroup &&
           constant_index(m, operand(m, inst, 1)) <= SpvScopeWorkgroup && semantics != NONE &&
           (semantics & needed) == needed;
}

/* The instruction that runs last before this one on every path; 0 at the start of the function. */
static Id dominating_instruction(Module *m, const Function *function, Id inst) {
    const Block *block = block_holding(m, function, inst);
    spend(m, 1);
    if (previous_of(m, inst) != block->label)
        return previous_of(m, inst);
    return block->position ? terminator_of(m, function->blocks[block->dominator].label) : 0;
}

typedef struct Zeroing {
    Module *m;
    Notes *times;
    Execution execution;
} Zeroing;

/* Whether the stores from `first` on fill the variable between `start` and `goal`. */
static bool is_overwritten(Zeroing *g, const Zeroed *z, uint32_t first, Id start, Id goal) {
    return is_filled(&g->execution,
                     &(Filling){z->variable, z->stores.items + first, z->stores.count - first,
                                start, goal, g->m->budgets.execution, NULL});
}

/* How many of the first stores a barrier outside loops parts from all the others and from `goal`.
 */
static uint32_t count_stores_before_barrier(Zeroing *g, const Zeroed *z, Id goal) {
    Module *m = g->m;
    Id first_barrier = 0;
    for (Id inst = goal; (inst = dominating_instruction(m, z->user, inst));)
        if (shares_workgroup_memory(m, inst) && block_holding(m, z->user, inst)->loop == NONE)
            first_barrier = inst;
    uint32_t count = 0;
    while (count < z->stores.count &&
           note(g->times, z->stores.items[count]) < note(g->times, first_barrier))
        count++;
    return count && comes_before_all(m, g->times, z->user, first_barrier, &z->stores, count) ? count
                                                                                             : 0;
}

static bool drop_zeroing(Zeroing *g, const Zeroed *z) {
    Module *m = g->m;
    Function *function = z->user;
    bool is_shared = !is_in_block(m, z->variable), changed = false;
    if (is_shared && (!function->is_entry_point || function->call_count))
        return false;
    /* The last point before all reads; for workgroup memory, the last barrier. */
    Id goal = z->reads.items[0];
    int64_t work_floor = m->work_left - m->budgets.execution;
    while (goal && ((is_shared && !shares_workgroup_memory(m, goal)) ||
                    !comes_before_all(m, g->times, function, goal, &z->reads, 0)))
        goal = m->work_left > work_floor ? dominating_instruction(m, function, goal) : 0;
    if (!goal)
        return false;
    if (operand_count(m, z->variable) > 1 && is_overwritten(g, z, 0, function->entry, goal)) {
        truncate_operands(m, z->variable, 1);
        changed = true;
    }
    Id first = z->stores.items[0];
    uint32_t dead = 0;
    if (is_shared)
        dead = count_stores_before_barrier(g, z, goal);
    else if (operand(m, first, 0) == z->variable && is_constant(m, operand(m, first, 1)) &&
             comes_before(m, g->times, function, first, goal))
        dead = 1;
    if (!dead || dead == z->stores.count ||
        !is_overwritten(g, z, dead, is_shared ? function->entry : first, goal))
        return changed;
    while (dead)
        remove_inst(m, z->stores.items[--dead]);
    return true;
}

static bool may_be_zeroed(const Module *m, Id inst) {
    return opcode(m, inst) == SpvOpVariable &&
           !has_flag(m, inst, FLAG_OTHER_DECORATION | FLAG_TABLE) &&
           has_flag(m, pointee_type(m, inst), FLAG_PLAIN) &&
           (is_in_block(m, inst) || (storage_class(m, inst) == SpvStorageClassWorkgroup &&
                                     !m->input.has_aliased_workgroups));
}

static void number_in_order(Module *m, Notes *times, Function *function) {
    uint32_t time = 0;
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label)
            set_note(times, inst, ++time);
}

void remove_zeroing(Module *m) {
    if (!is_enabled(m, PASS_ZEROING))
        return;
    IdList found = {0};
    for_each_global (m, inst)
        if (may_be_zeroed(m, inst))
            push(m, &found, inst);
    for_each_function (m, function, CALLEES_FIRST)
        for (Id inst = next_of(m, function->entry); opcode(m, inst) == SpvOpVariable;
             inst = next_of(m, inst))
            if (may_be_zeroed(m, inst))
                push(m, &found, inst);
    if (!found.count)
        return;
    Zeroing g = {m, open_notes(m), {0}};
    const Usage *usages = find_usage(m, &found);
    Zeroed *all = scratch_array(m, Zeroed, found.count), *end = all;
    for (uint32_t i = 0; i < found.count; i++)
        if (sort_accesses(m, &usages[i], end))
            end++;
    Scope scope = enter_scope(m);
    for (Zeroed *z = all; z != end && m->budgets.execution > 0; z++) {
        if (g.execution.function != z->user) {
            leave_scope(m, scope);
            g.execution = start_execution(m, z->user, true);
            number_in_order(m, g.times, z->user);
        }
        int64_t work_before = m->work_left;
        if (drop_zeroing(&g, z)) {
            z->user->is_simplified = false;
            m->outcome.savings.has_workgroup_zeroing |= !is_in_block(m, z->variable);
            record_fired(m, PASS_ZEROING);
        }
        m->budgets.execution -= work_before - m->work_left;
    }
}
