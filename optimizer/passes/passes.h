/* The passes. One that returns a bool says whether it made work for the others. Each checks
 * whether it is enabled, and records that it fired. */
#ifndef HONE_PASSES_H
#define HONE_PASSES_H

#include "analysis/locals.h"
#include "analysis/ranges.h"
#include "core/calls.h"
#include "core/checks.h"
#include "core/constants.h"

typedef void ModulePass(Module *m);
typedef bool FunctionPass(Module *m, Function *function);
typedef bool LocalsPass(Module *m, Function *function, const Locals *locals);
typedef bool RangesPass(Module *m, Function *function, const Ranges *ranges);

/* Each runs a pass in a scope of its own. A test build then checks what the pass left. */
#define run(m, pass, function)                                                                     \
    (enter_pass(m, function), leave_pass(m, #pass, function, (pass)(m, function)))
#define run_with(m, pass, function, analysis)                                                      \
    (enter_pass(m, function), leave_pass(m, #pass, function, (pass)(m, function, analysis)))
#define run_on_module(m, pass)                                                                     \
    (enter_pass(m, NULL), (pass)(m), (void)leave_pass(m, #pass, NULL, false))

static inline void enter_pass(Module *m, const Function *function) {
    m->enabled_outside[m->scope_count] = m->enabled;
    m->scopes[m->scope_count++] = enter_scope(m);
    if (function && function->computes_position)
        m->enabled &= IN_PLACE_PASSES | OPT_IN_PASSES;
}

static inline bool leave_pass(Module *m, const char *name, Function *function, bool made_work) {
    leave_scope(m, m->scopes[--m->scope_count]);
    if (function)
        m->enabled = m->enabled_outside[m->scope_count];
    check_function(m, function, name);
    return made_work;
}

static inline bool has_variables(const Module *m, const Function *function) {
    return opcode(m, next_of(m, function->entry)) == SpvOpVariable;
}

INTERNAL ModulePass select_entry_point, keep_reflection, process_declarations, keep_sample_rate,
    promote_parameters;
INTERNAL ModulePass localize_private_variables, inline_functions, remove_zeroing, apply_fast_math;
INTERNAL ModulePass speculate, remove_dead_declarations, check_array_lengths, replicate_composites;

INTERNAL FunctionPass simplify, propagate_through_loops, narrow_loads, narrow_loop_phis;
INTERNAL FunctionPass dissolve_constructs, nest_early_exits, merge_blocks, convert_to_selects;
INTERNAL FunctionPass remove_dead_components, remove_dead_code, repeat_handles, lower_math,
    legalize;

/* The analysis stays good while these return false. */
INTERNAL LocalsPass split_aggregates, promote_to_ssa, eliminate_copies, hoist_constant_tables,
    unroll_loops;

/* The analysis stays true when a loop's guard goes, since that could never have acted. */
INTERNAL RangesPass remove_loop_guards, apply_ranges;
INTERNAL bool has_loop_guards(Module *m, Function *function);

static inline bool applies_ranges(const Module *m) {
    return is_enabled(m, PASS_RANGES) && !m->awaits_values;
}

INTERNAL bool bake_spec_constant(Module *m, Id inst);

/* Arrays by a header's position. No chosen loop lies in another. */
typedef struct LoopChoice {
    const bool *is_chosen; /* NULL if no loop is */
    const uint32_t *trips;
} LoopChoice;

/* Charges the budget for what it chooses. */
INTERNAL LoopChoice choose_loops_to_unroll(Module *m, Function *function, const Locals *locals);

/* Whether a call is worth inlining, within the budget. Needs summarize_for_inlining. */
INTERNAL bool should_inline(Module *m, Id call, const Function *callee);

/* Notes the function's size, and which parameters decide its branches. Callees first. */
INTERNAL FunctionPass summarize_for_inlining;

/* The rounds of local passes that bring one function to rest. */
INTERNAL void simplify_function(Module *m, Function *function);

INTERNAL ModulePass simplify_changed_functions;

/* Fills in what the options ask to be told of the rewrite. */
INTERNAL void optimize_module(Module *m, HoneOutput *output);

#endif
