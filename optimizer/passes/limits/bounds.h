/* Finds the tests in a loop that make a whole round do nothing unless a linear value is in bounds.
 */
#ifndef HONE_BOUNDS_H
#define HONE_BOUNDS_H

#include "analysis/conditions.h"
#include "analysis/linear.h"

enum {
    MAX_BOUNDS = 4
};

typedef struct BoundsTest {
    Id test;
    bool passes_if; /* the test's result where the value is in bounds */
    bool is_upper;  /* value < limit, and not limit < value */
    Ordering ordering;
    Scalar limit; /* from outside the loop */
} BoundsTest;

/* for (counter = ...; counter < end; counter++) { if (value is out of bounds) continue; ... } */
typedef struct BoundedLoop {
    Id counter;
    BoundsTest end; /* the header's test of the counter */
    Scalar value;
    Linear linear; /* of the value */
    BoundsTest bounds[MAX_BOUNDS];
    uint32_t count;
} BoundedLoop;

/* Fails too if the loop could tell which invocations run a round together. */
INTERNAL bool find_bounded_loop(const Loops *loops, const Loop *loop, BoundedLoop *found);

#endif
