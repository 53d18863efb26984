/* How often a loop runs, found by running it on its constants. That is exact under wrap-around and
 * for any step or test, where a formula would need cases. */
#ifndef HONE_TRIPS_H
#define HONE_TRIPS_H

#include "core/cfg.h"

/* The most times that the header can be entered, or 0 if that is unknown or above `limit`. Other
 * exits may end the loop sooner. */
INTERNAL uint32_t count_trips(Module *m, Notes *now, const Function *function, const Block *header,
                              uint32_t limit);

#endif
