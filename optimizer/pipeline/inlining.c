/* Inlines a level at a time and simplifies in between, so that each call is judged with the
 * constants that reach it. */
#include "cloning/returns.h"
#include "passes/inline/inline.h"
#include "pipeline/pipeline.h"

static void prepare_callees(Module *m, Function *function, Inlining *inlining) {
    Scope scope = enter_scope(m);
    IdList callees = callees_to_prepare(m, function, inlining);
    for (uint32_t i = 0; i < callees.count; i++) {
        Function *callee = function_of(m, callees.items[i]);
        run(m, hoist_returns_out_of_loops, callee);
        simplify_function(m, callee);
        run_with(m, summarize_for_inlining, callee, inlining);
    }
    leave_scope(m, scope);
}

static bool inline_into(Module *m, Function *function, Inlining *inlining, InlineDepth depth) {
    if (!function->callees.count || function->computes_position)
        return false;
    if (depth != INLINE_SMALL_LEAVES)
        prepare_callees(m, function, inlining);
    if (!run_with(m, inline_calls, function, inlining, depth))
        return false;
    simplify_function(m, function);
    return true;
}

static void summarize_functions(Module *m, Inlining *inlining, bool inlines_leaves) {
    for_each_function (m, function, CALLEES_FIRST) {
        if (inlines_leaves)
            inline_into(m, function, inlining, INLINE_SMALL_LEAVES);
        if (function->call_count)
            run_with(m, summarize_for_inlining, function, inlining);
    }
}

static bool inline_downwards(Module *m, Inlining *inlining) {
    bool changed = false;
    for_each_function (m, function, CALLERS_FIRST) {
        for (int level = 0; level <= STEPWISE_INLINE_LEVELS; level++) {
            InlineDepth depth =
                level < STEPWISE_INLINE_LEVELS ? INLINE_ONE_LEVEL : INLINE_ALL_LEVELS;
            if (!inline_into(m, function, inlining, depth))
                break;
            changed = true;
        }
    }
    return changed;
}

bool inline_functions(Module *m, CopyPolicy copies) {
    Scope scope = enter_scope(m);
    Inlining inlining = {copies, .summaries = scratch_array(m, Summary, m->function_count)};
    summarize_functions(m, &inlining, true);
    /* A function's last other caller may go only after its own has been dealt with. */
    if (inline_downwards(m, &inlining)) {
        summarize_functions(m, &inlining, false);
        inline_downwards(m, &inlining);
    }
    leave_scope(m, scope);
    return inlining.has_copied_for_literals;
}
