/* The passes that work on one function, and when they go round again. */
#include "analysis/inference.h"
#include "pipeline/pipeline.h"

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
static bool remove_safety_checks(Module *m, Function *function) {
    if (!function->may_have_safety_checks || !(applies_ranges(m) || has_loop_counters(m, function)))
        return false;
    Ranges ranges = infer_ranges(m, function);
    bool changed = run_with(m, remove_loop_counters, function, &ranges);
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
           run_with(m, unroll_loops, function, &locals) || run(m, pack_constant_tables, function);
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
        else if (!again)
            again = run(m, remove_safety_checks, function) || run(m, restructure, function);
        if (is_last || !again)
            break;
    }
    recount_calls(m, function);
    function->is_simplified = true;
}

void tidy_function(Module *m, Function *function) {
    run(m, simplify, function);
    simplify_control_flow(m, function);
    run(m, remove_dead_code, function);
    recount_calls(m, function);
}
