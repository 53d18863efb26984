/* The passes. One that returns a bool says whether it made work for the others. Each checks
 * whether it is enabled, and records that it fired. */
#ifndef HONE_PASSES_H
#define HONE_PASSES_H

#include "analysis/calls.h"
#include "analysis/locals.h"
#include "core/constants.h"

typedef bool FunctionPass(Module *m, Function *function);

/* Runs a pass and gives its scratch memory back. */
static inline bool run(Module *m, FunctionPass *pass, Function *function) {
    Arena mark = m->memory.scratch;
    bool changed = pass(m, function);
    arena_rewind(&m->memory, &m->memory.scratch, mark);
    return changed;
}

static inline bool has_variables(const Module *m, const Function *function) {
    return opcode(m, next_of(m, function->entry)) == SpvOpVariable;
}

/* On the module */
void select_entry_point(Module *m);
void process_declarations(Module *m);
bool bake_spec_constant(Module *m, Id inst);
void check_array_lengths(Module *m);
void keep_sample_rate(Module *m);
bool localize_private_variables(Module *m);
void promote_parameters(Module *m);
void mark_exact_values(Module *m);
void remove_dead_declarations(Module *m);
void replicate_composites(Module *m);

/* On a function */
FunctionPass simplify, propagate_through_loops;
FunctionPass dissolve_constructs, nest_early_exits, merge_blocks, convert_to_selects;
FunctionPass narrow_loads, narrow_loop_phis;
FunctionPass remove_dead_components, remove_dead_code, repeat_handles, lower_math, legalize;

/* On a function's variables. The analysis stays good while they return false, but only the first
 * two leave its notes. */
typedef bool LocalsPass(Module *m, Function *function, const Locals *locals);
LocalsPass split_aggregates, promote_to_ssa, eliminate_copies, hoist_constant_tables, unroll_loops;

/* Arrays by a header's position. No chosen loop lies in another. */
typedef struct LoopChoice {
    const bool *is_chosen; /* NULL if no loop is */
    const uint32_t *trips;
} LoopChoice;

/* Charges the budget for what it chooses. */
LoopChoice choose_loops_to_unroll(Module *m, Function *function, const Locals *locals);

typedef enum InlineDepth {
    INLINE_SMALL_LEAVES,
    INLINE_ONE_LEVEL,
    INLINE_ALL_LEVELS
} InlineDepth;

bool inline_calls(Module *m, Function *function, InlineDepth depth);

/* Whether a call is worth inlining, within the budget. Needs summarize_for_inlining. */
bool should_inline(Module *m, Id call, const Function *callee);

/* Notes the function's size, and which parameters decide its branches. Callees first. */
FunctionPass summarize_for_inlining;

/* The rounds of local passes that bring one function to rest. */
void simplify_function(Module *m, Function *function);

void optimize_module(Module *m);

#endif
