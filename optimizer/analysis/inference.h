/* Finds the ranges of a function's integers, and the bounds of its loops.
 *
 * It starts from knowing nothing, and each step only narrows from what is already proven. So the
 * table is true at every moment, and stopping early loses precision, never truth. */
#ifndef HONE_INFERENCE_H
#define HONE_INFERENCE_H

#include "analysis/ranges.h"

INTERNAL Ranges infer_ranges(Module *m, Function *function);

/* The range of a boolean, which a comparison may have at a use although not where it stands. */
INTERNAL Range truth_given(const Ranges *r, const Fact *facts, Scalar condition);

#endif
