/* How far out of its loops each value could be computed. It would then also be computed where a
 * branch or a loop of no rounds skipped it, so it must be harmless there. */
#ifndef HONE_INVARIANCE_H
#define HONE_INVARIANCE_H

#include "analysis/loops.h"
#include "analysis/readable.h"

typedef struct Invariance {
    const Loops *loops;
    Readable **readable;
    Notes *depths; /* of a value that can leave its loop: the least depth for it, plus 1 */
} Invariance;

INTERNAL Invariance find_invariance(const Loops *loops);

/* For an instruction that was made or changed since, once its operands have had their turn. */
INTERNAL void update_invariance(Invariance *invariance, Id inst);

static inline bool is_loop_invariant(const Invariance *invariance, Id value) {
    return note(invariance->depths, value);
}

/* The least depth at which code in `loop` could have the value. */
INTERNAL uint32_t least_depth(const Invariance *invariance, Id value, const Loop *loop);

#endif
