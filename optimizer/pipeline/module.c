/* The steps from a module as it was read to one that can be written. */
#include "analysis/effects.h"
#include "analysis/positions.h"
#include "analysis/rounding.h"
#include "analysis/workgroup.h"
#include "analysis/worth.h"
#include "core/declarations.h"
#include "pipeline/pipeline.h"

/* One walk, since an array type may depend on a baked constant, and a constant on that type. */
void process_declarations(Module *m) {
    for_each_global (m, inst) {
        m->declare_before = inst;
        bake_spec_constant(m, inst);
        merge_duplicate(m, inst, index_declaration(m, inst));
    }
    m->declare_before = m->sections[SECTION_GLOBALS];
}

static void analyze_module(Module *m) {
    m->budgets = budgets_for(m->input.instructions, m->row_count, awaits_values(m));
    if (!find_workgroup_size(m, m->input.workgroup_size))
        m->input.workgroup_size[LOCAL_INDEX] = 0;
    build_call_graph(m);
    for_each_function (m, function, CALLEES_FIRST)
        function->is_harmless = !function->is_root && !has_effects(m, function);
    start_checking(m);
}

/* Callers go first, so that a function which only dead branches call is never looked at. */
static void simplify_changed_functions(Module *m) {
    for_each_function (m, function, CALLERS_FIRST)
        if (!function->is_simplified)
            simplify_function(m, function);
}

/* With known values nearly every call will be inlined, and a callee that is already in SSA form can
 * wait to be folded as it is cloned. Most of an ubershader is then never looked at. */
static void simplify_before_inlining(Module *m) {
    for_each_function (m, function, CALLERS_FIRST) {
        bool can_wait = has_known_values(m) && !function->is_root && !has_variables(m, function);
        if (!function->is_simplified && !can_wait)
            simplify_function(m, function);
    }
}

static bool simplify_and_inline(Module *m, CopyPolicy copies) {
    bool has_copied_for_literals = false;
    if (m->input.has_calls && is_enabled(m, PASS_INLINE)) {
        run_on_module(m, simplify_before_inlining);
        run_on_module(m, localize_private_variables);
        run_on_module(m, simplify_before_inlining);
        has_copied_for_literals = inline_functions(m, copies);
    }
    run_on_module(m, simplify_changed_functions);
    run_on_module(m, localize_private_variables);
    run_on_module(m, simplify_changed_functions);
    return has_copied_for_literals;
}

/* Nothing restructures code here, since new values would lack their marks. */
static void apply_fast_math(Module *m) {
    mark_exact_values(m);
    m->enabled |= PASS_BIT(FAST_MATH);
    for_each_function (m, function, CALLERS_FIRST) {
        run(m, simplify, function);
        run(m, dissolve_constructs, function);
        run(m, merge_blocks, function);
        run(m, remove_dead_code, function);
        recount_calls(m, function);
    }
}

static void mend_functions(Module *m) {
    for_each_function (m, function, CALLEES_FIRST) {
        run(m, lower_math, function);
        run(m, legalize, function);
    }
}

bool optimize_module(Module *m, CopyPolicy copies, HoneOutput *output) {
    const HoneOptions *options = m->options;
    if (m->input.has_debug_info)
        m->enabled &= DEBUGGABLE_PASSES;
    bool uses_fast_math = is_enabled(m, PASS_FAST_MATH) && !m->input.has_float_controls;
    m->enabled &= ~PASS_BIT(FAST_MATH); /* until the exact values are marked */

    run_on_module(m, select_entry_point);
    run_on_module(m, keep_reflection);
    run_on_module(m, process_declarations);
    run_on_module(m, analyze_module);
    if (awaits_values(m)) /* they may decide the loops */
        m->enabled &= ~LOOP_PASSES;
    bool has_positions = options->keeps_positions && find_position_functions(m);
    if (has_positions) /* these reach across functions */
        m->enabled &= ~(PASS_BIT(LOCALIZE) | PASS_BIT(ZEROING));
    bool looks_at_words = (options->guard_count || options->survey || observes(m)) &&
                          !has_positions && !m->input.has_debug_info;
    Bulk bulk = options->find_worth ? measure_bulk(m) : (Bulk){0};
    uint32_t free_floats = options->find_worth ? count_free_floats(m) : 0;

    run_on_module(m, keep_sample_rate);
    run_on_module(m, promote_parameters);
    bool has_copied_for_literals =
        simplify_and_inline(m, has_known_values(m) || looks_at_words ? COPY_ALWAYS : copies);
    if (looks_at_words) {
        run_on_module(m, add_guards);
        run_on_module(m, simplify_changed_functions);
    }
    run_on_module(m, remove_zeroing);
    run_on_module(m, simplify_changed_functions);
    for_each_function (m, function, CALLERS_FIRST)
        run(m, improve_loops, function);
    if (uses_fast_math)
        run_on_module(m, apply_fast_math);
    if (options->find_worth) {
        output->worth = judge_worth(m, bulk);
        /* A lone operation that has been folded away had nothing to be regrouped with. */
        output->has_free_floats = free_floats > 1 || count_free_floats(m) > 0;
    }
    run_on_module(m, mend_functions);
    run_on_module(m, remove_dead_declarations);
    run_on_module(m, check_array_lengths);
    run_on_module(m, replicate_composites);
    return has_copied_for_literals;
}
