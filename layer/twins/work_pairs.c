#include "layer/twins/work_pairs.h"

#include "layer/base/hash.h"

#include <string.h>

/* A game's render passes hold ever new sets of pipelines, and dispatches may have ever new shapes.
 */
enum {
    MAX_SETS = 4096,
    MAX_LIKES = 65536
};

typedef struct Like {
    Unpaired unpaired;
    Comparison *comparison; /* NULL if there was no room for one */
    struct Like *next_ready;
} Like;

WorkPairs work_pairs_create(void) {
    return (WorkPairs){.all = comparison_of(SCOPE_ALL_WORK)};
}

void work_pairs_free(WorkPairs *pairs) {
    handle_map_free_with_values(&pairs->comparisons);
    handle_map_free_with_values(&pairs->likes);
}

static Comparison *comparison_for(WorkPairs *pairs, const Work *work, uint64_t key) {
    Comparison *comparison = handle_map_get(&pairs->comparisons, key);
    bool is_set = work->pipeline_count > 1;
    if (comparison || (is_set && pairs->set_count == MAX_SETS))
        return comparison;
    size_t size = work->pipeline_count * sizeof *work->pipelines;
    comparison = handle_map_get_or_add(&pairs->comparisons, key, sizeof *comparison + size);
    if (!comparison)
        return NULL;
    *comparison = comparison_of(SCOPE_PIPELINES);
    comparison->unit = work->unit;
    comparison->pipelines = memcpy(comparison + 1, work->pipelines, size);
    comparison->pipeline_count = work->pipeline_count;
    pairs->set_count += is_set;
    return comparison;
}

/* The pairs of one turn share its noise, so together they are one pair of the total. */
void work_pairs_end_turn(WorkPairs *pairs) {
    Pair total = {0};
    for (Like *like = pairs->ready; like; like = like->next_ready) {
        Pair pair = unpaired_take(&like->unpaired);
        if (like->comparison)
            comparison_add_pair(like->comparison, pair);
        total.ns[SIDE_A] += pair.ns[SIDE_A];
        total.ns[SIDE_B] += pair.ns[SIDE_B];
        total.runs += pair.runs;
    }
    if (pairs->ready)
        comparison_add_pair(&pairs->all, total);
    pairs->ready = NULL;
    if (pairs->likes.count >= MAX_LIKES)
        handle_map_free_with_values(&pairs->likes);
}

static void add_to_like(WorkPairs *pairs, Comparison *comparison, uint64_t key, const Work *work,
                        uint64_t gpu_ns) {
    if (work->turn.number != pairs->turn)
        work_pairs_end_turn(pairs);
    pairs->turn = work->turn.number;
    uint64_t like_key = hash_bytes(&work->shape, sizeof work->shape, key);
    Like *like = handle_map_get_or_add(&pairs->likes, like_key, sizeof *like);
    if (!like)
        return;
    bool was_ready = unpaired_has_both_sides(&like->unpaired);
    like->comparison = comparison;
    unpaired_add(&like->unpaired, work->turn.side, gpu_ns);
    if (!was_ready && unpaired_has_both_sides(&like->unpaired)) {
        like->next_ready = pairs->ready;
        pairs->ready = like;
    }
}

static void count_runs(Comparison *comparison, const Work *work, uint64_t gpu_ns, uint32_t count) {
    comparison->revision++;
    if (work->is_first_turn) {
        if (!comparison->first_ns[work->turn.side])
            comparison->first_ns[work->turn.side] = gpu_ns;
        return;
    }
    comparison->count += count;
    comparison->gpu_ns += gpu_ns * count;
    if (work->standing != STANDING_IN_TURN)
        comparison->fixed_ns += gpu_ns * count;
}

void work_pairs_add(WorkPairs *pairs, const Work *work, uint64_t gpu_ns, uint32_t count) {
    uint64_t key =
        hash_bytes(work->pipelines, work->pipeline_count * sizeof *work->pipelines, work->unit);
    Comparison *comparison = comparison_for(pairs, work, key);
    count_runs(&pairs->all, work, gpu_ns, count);
    if (comparison)
        count_runs(comparison, work, gpu_ns, count);
    if (work->standing == STANDING_IN_TURN && !work->is_first_turn)
        add_to_like(pairs, comparison, key, work, gpu_ns);
}
