/* Counters so wide that they never run out: one 64-bit word, or two words with a carry. */
#ifndef HONE_COUNTERS_H
#define HONE_COUNTERS_H

#include "analysis/conditions.h"

/* How many steps such a counter must take, at least, before all these facts can hold; or 0. The
 * steps may be spread over any number of entries into a loop. */
INTERNAL uint64_t steps_before(Module *m, const Function *function, const Fact *facts);

#endif
