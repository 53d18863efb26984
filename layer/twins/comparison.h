/* The times of one thing on both sides, in bounded room.
 *
 * Like work in neighbouring turns makes a pair, which cancels whatever changes slowly. Pairs are
 * summed in batches, which grow with the run until neighbours hardly share their noise. */
#ifndef HONE_LAYER_TWINS_COMPARISON_H
#define HONE_LAYER_TWINS_COMPARISON_H

#include "layer/tracking/observer.h"

enum {
    MAX_BATCHES = 32
};

/* What the same work takes on each side. */
typedef struct Pair {
    uint64_t ns[SIDE_COUNT];
    uint64_t runs; /* the dispatches, render passes or frames that it stands for */
} Pair;

/* In the order of time. A batch is one pair at first. When all are full, neighbours merge. */
typedef struct Batches {
    uint32_t count;
    uint32_t merges;
    uint64_t pairs, runs;
    uint64_t ns[MAX_BATCHES][SIDE_COUNT];
} Batches;

typedef enum Scope {
    SCOPE_PIPELINES,  /* the dispatches of one pipeline, or the render passes of one set */
    SCOPE_ALL_WORK,   /* all of those together */
    SCOPE_FRAME_WORK, /* the GPU time of whole frames, whatever they drew */
    SCOPE_FRAME_TIME  /* from one present to the next */
} Scope;

typedef struct Comparison {
    uint64_t id;       /* never used again in the process */
    uint64_t revision; /* rises with each change */
    Scope scope;
    Batches batches;

    /* Of pipelines and of all work: what ran on either side, paired or not, first turns aside. */
    uint64_t count, gpu_ns;
    uint64_t fixed_ns; /* the part that could not take turns */

    /* Of pipelines. */
    WorkUnit unit;
    const uint64_t *pipelines;
    size_t pipeline_count;
    uint64_t first_ns[SIDE_COUNT]; /* their very first run, in which some drivers compile */
} Comparison;

Comparison comparison_of(Scope scope);
void comparison_add_pair(Comparison *comparison, Pair pair);

/* The runs of like work that are in no pair yet. All zeros is none. */
typedef struct Unpaired {
    uint64_t ns[SIDE_COUNT], runs[SIDE_COUNT];
} Unpaired;

void unpaired_add(Unpaired *unpaired, Side side, uint64_t ns);

static inline bool unpaired_has_both_sides(const Unpaired *unpaired) {
    return unpaired->runs[SIDE_A] > 0 && unpaired->runs[SIDE_B] > 0;
}

/* Makes a pair of them all, once they have both sides. */
Pair unpaired_take(Unpaired *unpaired);

#endif
