/* Makes loops cheaper, once all else has come to rest. */
#include "analysis/cost.h"
#include "pipeline/pipeline.h"

/* Runs a pass on the function's loops, and cleans up after it so that the next is not misled. */
#define run_on_loops(m, pass, function, loops)                                                     \
    clean_up_if(run_with(m, pass, function, loops), m, function, loops)

static bool clean_up_if(bool made_work, Module *m, Function *function, Loops *loops) {
    if (!made_work)
        return false;
    tidy_function(m, function);
    *loops = find_loops(m, function);
    return true;
}

bool improve_loops(Module *m, Function *function) {
    require_graph(m, function);
    if (!function->has_loops || !(m->enabled & LOOP_PASSES))
        return false;
    Loops loops = find_loops(m, function);
    m->outcome.savings.work_before += cost_of_blocks(&loops, 0, function->block_count);
    run_on_loops(m, divide_by_reciprocals, function, &loops);
    run_on_loops(m, regroup_by_loop, function, &loops);
    run_on_loops(m, hoist_invariants, function, &loops);
    /* These leave code before a loop, which may go further out. */
    bool has_new_invariants = run_with(m, move_bounds_into_limits, function, &loops);
    if (has_new_invariants) {
        simplify_function(m, function);
        loops = find_loops(m, function);
    }
    has_new_invariants |= run_on_loops(m, step_linear_values, function, &loops);
    if (has_new_invariants)
        run_on_loops(m, hoist_invariants, function, &loops);
    /* What was left for the driver's unrolling to share has to leave such a loop after all. */
    if (run_on_loops(m, keep_loops_rolled, function, &loops)) {
        run_on_loops(m, regroup_by_loop, function, &loops);
        run_on_loops(m, hoist_invariants, function, &loops);
    }
    return false;
}
