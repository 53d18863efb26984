/* The loops of a function that code can be moved out of, and how often each is likely to run. */
#ifndef HONE_LOOPS_H
#define HONE_LOOPS_H

#include "core/cfg.h"

enum {
    /* Loops deeper than this count as plain code, which bounds every walk up a nest. */
    MAX_LOOP_DEPTH = 8
};

typedef struct Loop {
    const Block *header, *preheader, *latch;
    const struct Loop *outer;
    uint32_t depth;       /* 1 for an outermost one */
    uint32_t trips;       /* as count_trips gives it */
    bool may_be_unrolled; /* by a driver */
    uint64_t weight;      /* rounds for each run of the function, as a guess */
} Loop;

/* The first item stands for the function's own body, at depth 0. Outer loops come first. */
typedef struct Loops {
    Module *m;
    Function *function;
    Loop *items;
    uint32_t count;
    const Loop **around; /* the innermost, by a block's position */
} Loops;

/* Leaves out loops that never repeat, and those with no block of their own before them. */
INTERNAL Loops find_loops(Module *m, Function *function);

/* In instructions, which is what a copy of it takes from a budget. */
INTERNAL int64_t size_of_loop(const Module *m, const Loop *loop);

static inline const Loop *loop_around(const Loops *loops, Id inst) {
    if (!is_in_block(loops->m, inst))
        return loops->items;
    return loops->around[block_holding(loops->m, loops->function, inst)->position];
}

/* The loop at this depth that holds `loop`, or is it. */
static inline const Loop *loop_at_depth(const Loop *loop, uint32_t depth) {
    while (loop->depth > depth)
        loop = loop->outer;
    return loop;
}

/* The innermost loop that holds both. */
static inline const Loop *shared_loop(const Loop *a, const Loop *b) {
    while (a != b) {
        if (a->depth > b->depth)
            a = a->outer;
        else
            b = b->outer;
    }
    return a;
}

static inline bool is_inside_loop(const Loops *loops, const Loop *loop, Id value) {
    return loop_at_depth(loop_around(loops, value), loop->depth) == loop;
}

/* Whether a driver that unrolls the block's loop would find the rounds' common work by itself. */
static inline bool is_left_to_unrolling(const Loop *loop, const Block *block) {
    return loop->may_be_unrolled && dominates(block, loop->latch);
}

/* The instruction before which code goes that is to run once for each entry into the loop. */
static inline Id before_loop(const Module *m, const Loop *loop) {
    return end_of_body(m, loop->preheader->label);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable */
#define for_each_loop(loop, loops)                                                                 \
    for (const Loop *loop = (loops)->items + 1; loop != (loops)->items + (loops)->count; loop++)
#define for_each_block_in(block, loop)                                                             \
    for (const Block *block = (loop)->header; block->position < (loop)->header->merge; block++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
