/* What runs, in order. */
#include "analysis/effects.h"
#include "analysis/inference.h"
#include "analysis/positions.h"
#include "analysis/rounding.h"
#include "analysis/workgroup.h"
#include "analysis/worth.h"
#include "passes/passes.h"

static bool promote_variables(Module *m, Function *function) {
    enum {
        MAX_SPLIT_LEVELS = 8 /* of nested aggregates, per round */
    };
    bool changed = false;
    Locals locals;
    if (!is_enabled(m, PASS_SPLIT) && !is_enabled(m, PASS_SSA))
        return false;
    for (int level = 0; has_variables(m, function); level++) {
        Scope scope = enter_scope(m);
        analyze_locals(m, function, LOCAL_VARIABLES, &locals);
        if (level == MAX_SPLIT_LEVELS || !run_with(m, split_aggregates, function, &locals))
            return run_with(m, promote_to_ssa, function, &locals) || changed;
        changed = true;
        leave_scope(m, scope);
    }
    return changed;
}

static bool simplify_control_flow(Module *m, Function *function) {
    if (function->block_count == 1 && function->graph_is_current)
        return false;
    bool made_work = false;
    while (run(m, dissolve_constructs, function) || run(m, nest_early_exits, function))
        made_work = true;
    made_work |= run(m, convert_to_selects, function);
    run(m, merge_blocks, function);
    return made_work;
}

/* Before unrolling, which would copy a loop's counter beyond recognition. */
static bool remove_guards(Module *m, Function *function) {
    if (!function->may_have_guards || !(applies_ranges(m) || has_loop_guards(m, function)))
        return false;
    Ranges ranges = infer_ranges(m, function);
    bool changed = run_with(m, remove_loop_guards, function, &ranges);
    return run_with(m, apply_ranges, function, &ranges) || changed;
}

/* Passes that matter to few functions, and that want the others to have come to rest. */
static bool restructure(Module *m, Function *function) {
    Locals locals = {0};
    if (is_enabled(m, PASS_COPIES) || is_enabled(m, PASS_UNROLL))
        analyze_locals(m, function, LOCAL_VARIABLES, &locals);
    return run_with(m, eliminate_copies, function, &locals) ||
           run_with(m, hoist_constant_tables, function, &locals) ||
           run(m, narrow_loads, function) || run(m, narrow_loop_phis, function) ||
           run(m, propagate_through_loops, function) ||
           run_with(m, unroll_loops, function, &locals);
}

void simplify_function(Module *m, Function *function) {
    run(m, promote_variables, function);
    for (int round = 1;; round++) {
        bool again = run(m, simplify, function);
        again |= simplify_control_flow(m, function);
        run(m, repeat_handles, function);
        again |= run(m, promote_variables, function);
        bool is_last = round >= MAX_ROUNDS;
        if (again && !is_last)
            continue;
        run(m, remove_dead_components, function);
        again = run(m, remove_dead_code, function);
        if (is_last)
            report_cap(m, "MAX_ROUNDS", function->id);
        if (is_last || !(again || run(m, remove_guards, function) || run(m, restructure, function)))
            break;
    }
    recount_calls(m, function);
    function->is_simplified = true;
}

/* Callers go first, so that a function which only dead branches call is never looked at. With baked
 * values nearly every call will be inlined, and a callee that is already in SSA form can wait to be
 * folded as it is cloned. Most of an ubershader is then never looked at either. */
void simplify_changed_functions(Module *m) {
    for_each_function (m, function, CALLERS_FIRST)
        if (!function->is_simplified && !(m->has_baked_values && m->will_inline &&
                                          !function->is_root && !has_variables(m, function)))
            simplify_function(m, function);
}

static void survey_module(Module *m) {
    m->awaits_values = m->has_spec_constants && !m->options->is_final;
    m->budgets = budgets_for(m->input_instructions, m->row_count, m->awaits_values);
    if (!find_workgroup_size(m, m->workgroup_size))
        m->workgroup_size[LOCAL_INDEX] = 0;
    build_call_graph(m);
    bool may_restructure = !m->has_debug_info;
    if (m->options->keeps_positions && find_position_functions(m)) {
        /* These reach across functions. */
        m->enabled &= ~(PASS_BIT(LOCALIZE) | PASS_BIT(ZEROING) | PASS_BIT(GUARD));
        may_restructure = false;
    }
    m->will_speculate = may_restructure && (m->options->guard_count || m->options->survey ||
                                            m->options->report_address);
    m->will_inline = m->has_calls && is_enabled(m, PASS_INLINE);
    for_each_function (m, function, CALLEES_FIRST)
        function->is_harmless = !function->is_root && !has_effects(m, function);
    start_checking(m);
}

static void mend_functions(Module *m) {
    for_each_function (m, function, CALLEES_FIRST) {
        run(m, lower_math, function);
        run(m, legalize, function);
    }
}

void optimize_module(Module *m, HoneOutput *output) {
    if (m->has_debug_info)
        m->enabled &= DEBUGGABLE_PASSES;
    run_on_module(m, select_entry_point);
    run_on_module(m, keep_reflection);
    run_on_module(m, process_declarations);
    run_on_module(m, survey_module);
    Bulk bulk = m->options->find_worth ? measure_bulk(m) : (Bulk){0};
    uint32_t free_floats = m->options->find_worth ? count_free_floats(m) : 0;
    run_on_module(m, keep_sample_rate);
    run_on_module(m, promote_parameters);
    run_on_module(m, simplify_changed_functions);
    run_on_module(m, localize_private_variables);
    if (m->will_inline) {
        run_on_module(m, inline_functions);
        run_on_module(m, localize_private_variables);
    }
    if (m->will_speculate)
        run_on_module(m, speculate);
    run_on_module(m, remove_zeroing);
    run_on_module(m, apply_fast_math);
    if (m->options->find_worth) {
        output->worth = judge_worth(m, bulk);
        /* A lone operation that has been folded away had nothing to be regrouped with. */
        output->has_free_floats = free_floats > 1 || count_free_floats(m) > 0;
    }
    run_on_module(m, mend_functions);
    run_on_module(m, remove_dead_declarations);
    run_on_module(m, check_array_lengths);
    run_on_module(m, replicate_composites);
}
