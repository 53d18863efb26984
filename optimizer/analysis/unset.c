#include "analysis/unset.h"

#include "analysis/conditions.h"
#include "analysis/coverage.h"
#include "analysis/origins.h"

typedef struct Accesses {
    Id variable, first;
    IdList stores, loads; /* in the function's order */
} Accesses;

bool is_set_at_once(Module *m, const Function *function, const Locals *locals, const Local *local) {
    const Block *set_in = NULL;
    for_each_use (use, locals, local) {
        const Block *block = block_holding(m, function, use);
        if (set_in && dominates(set_in, block))
            continue;
        if (opcode(m, use) == SpvOpLoad)
            return false;
        if (opcode(m, use) == SpvOpStore && operand(m, use, 0) == local->variable)
            set_in = block;
    }
    return true;
}

/* The last block from `block` upwards that dominates all these instructions. */
static const Block *dominator_of_all(Execution *e, const Block *block, const IdList *insts) {
    for (uint32_t i = 0; i < insts->count; i++)
        for (; !dominates(block, block_holding(e->m, e->function, insts->items[i])); spend(e->m, 1))
            block = &e->function->blocks[block->dominator];
    return block;
}

static Id itself_or_end_of(const Module *m, Id inst, const Block *block) {
    return parent_of(m, inst) == block->label ? inst : terminator_of(m, block->label);
}

/* Runs the code from before the stores, and their loops, to the last point before all loads. */
static bool is_filled_before_loads(Execution *e, const Accesses *a) {
    Module *m = e->m;
    Id load = a->loads.items[0];
    const Block *goal = dominator_of_all(e, block_holding(m, e->function, load), &a->loads);
    const Block *start = dominator_of_all(e, goal, &a->stores);
    for (; !shares_loops_of(e->function, goal, start); spend(m, 1))
        start = &e->function->blocks[start->dominator];
    return is_filled(e,
                     &(Filling){a->variable, a->stores.items, a->stores.count,
                                previous_of(m, itself_or_end_of(m, a->first, start)),
                                itself_or_end_of(m, load, goal), m->budgets.execution, &a->loads});
}

/* Whether `index` counts the rounds of a loop from 0, and each round passes `block`. */
static bool counts_passes_of(Execution *e, Scalar index, const Block *block) {
    Module *m = e->m;
    if (block->loop == NONE || operation_of(m, index) != SpvOpPhi)
        return false;
    const Block *header = &e->function->blocks[block->loop];
    const Block *entry = preheader_of(e->function, header), *latch = latch_of(e->function, header);
    if (parent_of(m, index.value) != header->label || !entry || !dominates(block, latch))
        return false;
    uint64_t step;
    Scalar next = scalar_of(m, phi_value_from(m, index.value, latch->label), index.lane);
    return is_splat_of(m, phi_value_from(m, index.value, entry->label), 0) &&
           is_same_scalar(without_offset(m, next, &step), index) && step == 1;
}

/* Each loop may load its bound for itself. */
static bool is_same_bound(Module *m, Scalar a, Scalar b) {
    Origin one, other;
    return is_same_scalar(a, b) ||
           (a.lane == b.lane && find_origin(m, NULL, a.value, &one) &&
            find_origin(m, NULL, b.value, &other) && is_immutable(m, one.path.base) &&
            add_part(m, NULL, &one, other, one.path.indices, 0));
}

/* index < n, and n <= counter */
static bool is_below_counter(Module *m, const Fact *facts, Scalar index, Scalar counter) {
    for_each_fact (test, facts) {
        if (test->ordering.relation != BELOW || !is_same_scalar(test->left, index))
            continue;
        for_each_fact (exit, facts)
            if (exit->ordering.relation == AT_MOST &&
                exit->ordering.order == test->ordering.order &&
                is_same_scalar(exit->right, counter) && is_same_bound(m, exit->left, test->right))
                return true;
    }
    return false;
}

/* for (i = 0; i < n; i++) a[i].x = ...; has set a[j].x where j < n. */
static bool has_set_in_earlier_round(Execution *e, Id store, Id load, const Fact *facts) {
    Module *m = e->m;
    Path set, read;
    spend(m, MAX_FACTS_READ);
    if (!trace_path(m, operand(m, store, 0), &set) || !trace_path(m, operand(m, load, 0), &read) ||
        !set.count || set.count > read.count)
        return false;
    for (uint32_t i = 1; i < set.count; i++)
        if (!is_constant(m, set.indices[i]) || !have_same_bits(m, set.indices[i], read.indices[i]))
            return false;
    Scalar counter = scalar_of(m, set.indices[0], 0);
    return counts_passes_of(e, counter, block_holding(m, e->function, store)) &&
           is_below_counter(m, facts, scalar_of(m, read.indices[0], 0), counter);
}

static bool is_read_only_as_far_as_set(Execution *e, const Accesses *a) {
    Module *m = e->m;
    int64_t work_floor = m->work_left - m->budgets.execution;
    spend(m, e->function->block_count);
    const Conditions *conditions = find_conditions(m, e->function);
    for (uint32_t i = 0; i < a->loads.count; i++) {
        Id load = a->loads.items[i];
        const Fact *facts = conditions[block_holding(m, e->function, load)->position].on_entry;
        bool is_set = false;
        for (uint32_t k = 0; !is_set && k < a->stores.count && m->work_left > work_floor; k++)
            is_set = has_set_in_earlier_round(e, a->stores.items[k], load, facts);
        if (!is_set)
            return false;
    }
    return true;
}

bool is_set_where_read(Execution *e, const Locals *locals, const Local *local) {
    Module *m = e->m;
    if (is_set_at_once(m, e->function, locals, local))
        return true;
    if (m->budgets.execution <= 0)
        return false;
    Scope scope = enter_scope(m);
    int64_t work_before = m->work_left;
    Accesses a = {.variable = local->variable};
    for_each_use (use, locals, local) {
        if (is_access_chain(m, use))
            continue;
        a.first = a.first ? a.first : use;
        push(m, opcode(m, use) == SpvOpStore ? &a.stores : &a.loads, use);
    }
    bool is_set =
        !a.loads.count || is_filled_before_loads(e, &a) || is_read_only_as_far_as_set(e, &a);
    m->budgets.execution -= work_before - m->work_left;
    leave_scope(m, scope);
    return is_set;
}
