target_sources(hone PRIVATE blocks/early_exits.c blocks/merge.c branches/constructs.c
  branches/propagate.c components/dead_lanes.c components/loop_lanes.c copies/copies.c
  copies/narrow_loads.c copies/packed_tables.c copies/tables.c dead_code/declarations.c
  dead_code/instructions.c dead_code/sample_rate.c duplicates.c fast_math.c handles.c inline/choice.c inline/inline.c
  legalize.c localize.c loop_guards.c lower_math.c memory.c ranges.c reflection.c replicate.c select.c simplify.c
  specialize.c split.c ssa/parameters.c ssa/variables.c unroll/choice.c unroll/unroll.c
  value_numbering.c zeroing.c hoist/hoist.c hoist/move.c hoist/regroup.c keep_rolled.c
  limits/bounds.c limits/choice.c limits/limits.c reciprocals.c step.c
  guard/gate.c guard/guard.c guard/observe.c guard/words.c)
