/* The passes. Each checks whether it is enabled, and records that it fired. A function's pass says
 * whether it made work for the others; a module's pass clears `is_simplified` where it did. */
#ifndef HONE_PASSES_H
#define HONE_PASSES_H

#include "analysis/locals.h"
#include "analysis/loops.h"
#include "analysis/ranges.h"
#include "core/calls.h"
#include "core/constants.h"

typedef void ModulePass(Module *m);
typedef bool FunctionPass(Module *m, Function *function);
typedef bool LocalsPass(Module *m, Function *function, const Locals *locals);
typedef bool LoopsPass(Module *m, Function *function, const Loops *loops);
typedef bool RangesPass(Module *m, Function *function, const Ranges *ranges);

static inline bool has_variables(const Module *m, const Function *function) {
    return opcode(m, next_of(m, function->entry)) == SpvOpVariable;
}

INTERNAL ModulePass select_entry_point, keep_reflection, keep_sample_rate, promote_parameters;
INTERNAL ModulePass localize_private_variables, add_guards, remove_zeroing, mark_exact_values;
INTERNAL ModulePass remove_dead_declarations, check_array_lengths, replicate_composites;

/* On one declaration. `equal` came earlier and is the same, or is 0. */
INTERNAL void bake_spec_constant(Module *m, Id inst);
INTERNAL void merge_duplicate(Module *m, Id inst, Id equal);

INTERNAL FunctionPass simplify, propagate_through_loops, narrow_loads, narrow_loop_phis;
INTERNAL FunctionPass dissolve_constructs, nest_early_exits, merge_blocks, convert_to_selects;
INTERNAL FunctionPass remove_dead_components, remove_dead_code, repeat_handles, lower_math,
    legalize, pack_constant_tables;

/* The analysis stays good while these return false, except for a constant table's list of uses. */
INTERNAL LocalsPass split_aggregates, promote_to_ssa, eliminate_copies, hoist_constant_tables,
    unroll_loops;

/* The constant that a local holds whenever it is read; or 0. */
INTERNAL Id constant_table_in(Module *m, Function *function, const Locals *locals,
                              const Local *local);

INTERNAL LoopsPass divide_by_reciprocals, regroup_by_loop, hoist_invariants,
    move_bounds_into_limits, step_linear_values, keep_loops_rolled;

/* The analysis stays true when a loop's counter goes, since that could never have acted. */
INTERNAL RangesPass remove_loop_counters, apply_ranges;
INTERNAL bool has_loop_counters(Module *m, Function *function);

static inline bool applies_ranges(const Module *m) {
    return is_enabled(m, PASS_RANGES) && !awaits_values(m);
}

#endif
