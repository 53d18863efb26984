/* Pairs dispatches and render passes with those that have the same pipelines and shape. Only what
 * runs takes memory. The caller does the locking. */
#ifndef HONE_LAYER_TWINS_WORK_PAIRS_H
#define HONE_LAYER_TWINS_WORK_PAIRS_H

#include "layer/base/handle_map.h"
#include "layer/twins/comparison.h"

typedef struct WorkPairs {
    Comparison all;
    HandleMap comparisons; /* by the hash of their pipelines */
    size_t set_count;      /* of those with several */

    HandleMap likes;    /* by the hash of their pipelines and shape */
    struct Like *ready; /* those that have both sides, and wait for the end of... */
    uint64_t turn;      /* ...this turn's results */
} WorkPairs;

WorkPairs work_pairs_create(void);
void work_pairs_free(WorkPairs *pairs);

/* Fits Observer.work_timed. */
void work_pairs_add(WorkPairs *pairs, const Work *work, uint64_t gpu_ns, uint32_t count);

/* Makes the pairs that were waiting for more of the latest turn. */
void work_pairs_end_turn(WorkPairs *pairs);

#endif
