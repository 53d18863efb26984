/* The order of the passes.
 *
 * Functions are simplified before any is inlined, callers first, so that a function which only dead
 * branches call is never looked at. Inlining then goes down one level at a time, with the caller
 * simplified in between: constants that travel through memory reach the next level that way. */

#include "passes/passes.h"

enum {
    MAX_ROUNDS = 12,            /* of the local passes, each time a function is simplified */
    MAX_SPLIT_LEVELS = 8,       /* of nested aggregates, per round */
    STEPWISE_INLINE_LEVELS = 8, /* below these, all levels are inlined at once */
};

static bool promote_variables(Module *m, Function *function) {
    bool changed = false;
    Locals locals;
    if (!is_enabled(m, PASS_SPLIT) && !is_enabled(m, PASS_SSA))
        return false;
    for (int level = 0; has_variables(m, function); level++) {
        Arena mark = m->memory.scratch;
        analyze_locals(m, function, LOCAL_VARIABLES, &locals);
        if (level == MAX_SPLIT_LEVELS || !split_aggregates(m, function, &locals))
            return promote_to_ssa(m, function, &locals) || changed;
        changed = true;
        arena_rewind(&m->memory, &m->memory.scratch, mark);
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

/* Passes that matter to few functions, and that want the others to have come to rest. */
static bool restructure(Module *m, Function *function) {
    Locals locals = {0};
    if (is_enabled(m, PASS_COPIES) || is_enabled(m, PASS_UNROLL))
        analyze_locals(m, function, LOCAL_VARIABLES, &locals);
    return eliminate_copies(m, function, &locals) || hoist_constant_tables(m, function, &locals) ||
           narrow_loads(m, function) || narrow_loop_phis(m, function) ||
           propagate_through_loops(m, function) || unroll_loops(m, function, &locals);
}

void simplify_function(Module *m, Function *function) {
    run(m, promote_variables, function);
    for (int round = 1;; round++) {
        bool again = run(m, simplify, function);
        again |= simplify_control_flow(m, function);
        repeat_handles(m, function);
        again |= run(m, promote_variables, function);
        bool is_last = round >= MAX_ROUNDS;
        if (again && !is_last)
            continue;
        run(m, remove_dead_components, function);
        again = run(m, remove_dead_code, function);
        if (is_last || !(again || run(m, restructure, function)))
            break;
    }
    Arena mark = m->memory.scratch;
    recount_calls(m, function);
    arena_rewind(&m->memory, &m->memory.scratch, mark);
    function->is_simplified = true;
}

/* With baked values nearly every call will be inlined, and a callee that is already in SSA form is
 * folded as it is cloned. Most of an ubershader is then never looked at. */
static bool can_wait_for_inlining(const Module *m, const Function *function) {
    return m->has_baked_values && m->will_inline && !function->is_root &&
           !has_variables(m, function);
}

static void simplify_changed_functions(Module *m) {
    for_each_function (m, function, CALLERS_FIRST)
        if (!function->is_simplified && !can_wait_for_inlining(m, function))
            simplify_function(m, function);
}

static void summarize_functions(Module *m, bool inlines_leaves) {
    for_each_function (m, function, CALLEES_FIRST) {
        if (inlines_leaves && inline_calls(m, function, INLINE_SMALL_LEAVES))
            simplify_function(m, function);
        if (function->call_count)
            run(m, summarize_for_inlining, function);
    }
}

static bool inline_downwards(Module *m) {
    bool changed = false;
    for_each_function (m, function, CALLERS_FIRST) {
        for (int level = 0; level <= STEPWISE_INLINE_LEVELS; level++) {
            if (!inline_calls(m, function,
                              level < STEPWISE_INLINE_LEVELS ? INLINE_ONE_LEVEL
                                                             : INLINE_ALL_LEVELS))
                break;
            simplify_function(m, function);
            changed = true;
        }
    }
    return changed;
}

static void run_on_module(Module *m, void (*pass)(Module *m)) {
    Arena mark = m->memory.scratch;
    pass(m);
    arena_rewind(&m->memory, &m->memory.scratch, mark);
}

static void localize(Module *m) {
    if (localize_private_variables(m))
        simplify_changed_functions(m);
}

static void inline_functions(Module *m) {
    summarize_functions(m, true);
    /* A function's last other caller may go only after its own has been dealt with. */
    if (inline_downwards(m)) {
        summarize_functions(m, false);
        inline_downwards(m);
    }
    m->will_inline = false;
    simplify_changed_functions(m);
    run_on_module(m, localize);
}

static void apply_fast_math(Module *m) {
    mark_exact_values(m);
    m->fast_math_is_open = true;
    /* Nothing that restructures code runs from here on, since new values would lack their marks. */
    for_each_function (m, function, CALLERS_FIRST) {
        run(m, simplify, function);
        run(m, dissolve_constructs, function);
        run(m, merge_blocks, function);
        run(m, remove_dead_code, function);
        recount_calls(m, function);
    }
}

/* In instructions. A module that will be specialized is kept small until then. */
static void set_budgets(Module *m) {
    m->inline_budget = 2 * (int64_t)m->input_instructions + 4096;
    m->split_budget = (int64_t)m->input_instructions + 2048;
    m->unroll_budget = m->awaits_specialization ? 128 : (int64_t)m->input_instructions / 2 + 2048;
    /* Rows are most of the memory, and copies that fold away leave theirs behind. */
    m->row_budget = 3 * m->row_count + 6144;
}

void optimize_module(Module *m) {
    if (m->options->entry_point)
        select_entry_point(m);
    run_on_module(m, process_declarations);
    set_budgets(m);
    run_on_module(m, build_call_graph);
    if (m->has_per_sample_input)
        keep_sample_rate(m);
    run_on_module(m, promote_parameters);
    m->will_inline = m->has_calls && is_enabled(m, PASS_INLINE);
    simplify_changed_functions(m);
    run_on_module(m, localize);
    if (m->will_inline)
        inline_functions(m);
    if (is_enabled(m, PASS_FAST_MATH) && !m->has_float_controls)
        run_on_module(m, apply_fast_math);
    for_each_function (m, function, CALLEES_FIRST) {
        run(m, lower_math, function);
        run(m, legalize, function);
    }
    remove_dead_declarations(m);
    if (m->has_baked_values)
        check_array_lengths(m);
    replicate_composites(m);
}
