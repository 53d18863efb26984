/* The comparisons that are known to hold where control has come through branches. */
#ifndef HONE_CONDITIONS_H
#define HONE_CONDITIONS_H

#include "analysis/intervals.h"
#include "analysis/scalars.h"
#include "core/cfg.h"

/* A list in scratch memory, latest first. Lists share their tails. */
typedef struct Fact {
    Scalar left, right;
    Ordering ordering;
    const struct Fact *earlier;
    const Block *source; /* whose branch gave it, if any did */
} Fact;

enum {
    MAX_FACTS_READ = 32
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable */
#define for_each_fact(fact, facts)                                                                 \
    for (uint32_t fact##_left = MAX_FACTS_READ; fact##_left; fact##_left = 0)                      \
        for (const Fact *fact = (facts); fact && fact##_left--; fact = fact->earlier)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What an integer comparison says. Fails for anything else. */
INTERNAL bool read_comparison(const Module *m, Scalar comparison, Fact *fact);

/* !(a < b) = b <= a */
static inline Fact denial_of(const Fact *fact) {
    static const Relation opposites[] = {
        [EQUAL] = UNEQUAL, [UNEQUAL] = EQUAL, [BELOW] = AT_MOST, [AT_MOST] = BELOW};
    return (Fact){fact->right, fact->left,
                  .ordering = {opposites[fact->ordering.relation], fact->ordering.order}};
}

/* `facts`, and what follows from a boolean having this truth. */
INTERNAL const Fact *assume(Module *m, const Fact *facts, Scalar condition, bool truth);

typedef struct Conditions {
    const Fact *on_entry;
    const Fact *on_exit[2]; /* by the place of the successor; all later ones are like the second */
} Conditions;

/* By a block's position. */
INTERNAL Conditions *find_conditions(Module *m, Function *function);

static inline const Fact *facts_on_edge(const Conditions *all, const Block *from, const Block *to) {
    return all[from->position].on_exit[from->successors[0] != to->position];
}

#endif
