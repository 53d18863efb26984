/* Values that a loop steps: how far they can go, and whether that makes the loop end.
 *
 * Every argument has one form. Take the facts that hold whenever the back edge is taken. If under
 * them a value moves strictly one way without wrapping round, it runs out of room. */
#ifndef HONE_INDUCTION_H
#define HONE_INDUCTION_H

#include "analysis/ranges.h"

/* Narrows the table's ranges for the header's phis, and its bound on the loop's rounds, from the
 * ranges in the loop's body. Returns whether a range changed. */
INTERNAL bool analyze_induction(Ranges *r, const Block *header);

#endif
