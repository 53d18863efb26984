/* Which values are likely to differ between the invocations that run together. This is a guess for
 * judging cost; uniformity.h has the proof that correctness needs. */
#ifndef HONE_DIVERGENCE_H
#define HONE_DIVERGENCE_H

#include "core/cfg.h"

/* The note of such a value is not 0. */
INTERNAL const Notes *find_divergent_values(Module *m, Function *function);

#endif
