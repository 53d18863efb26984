target_sources(hone PRIVATE conditions.c cost.c divergence.c divisions.c invariance.c linear.c loops.c
  pressure.c readable.c counters.c coverage.c decisive.c effects.c execution.c
  float_arithmetic.c float_operations.c float_shaping.c float_slice.c induction.c inference.c
  integer_arithmetic.c intervals.c locals.c origins.c pointers.c positions.c ranges.c rounding.c
  scalars.c uniform_words.c uniformity.c unset.c usage.c word_values.c workgroup.c worth.c)
