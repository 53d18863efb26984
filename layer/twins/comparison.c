#include "layer/twins/comparison.h"

#include <string.h>

Comparison comparison_of(Scope scope) {
    static _Atomic uint64_t last_id;
    return (Comparison){.id = ++last_id, .scope = scope};
}

static void merge_neighbours(Batches *batches) {
    for (size_t i = 0; i < MAX_BATCHES / 2; i++)
        for (Side side = SIDE_A; side < SIDE_COUNT; side++)
            batches->ns[i][side] = batches->ns[2 * i][side] + batches->ns[2 * i + 1][side];
    memset(batches->ns + MAX_BATCHES / 2, 0, sizeof batches->ns / 2);
    batches->merges++;
}

void comparison_add_pair(Comparison *comparison, Pair pair) {
    Batches *batches = &comparison->batches;
    if (batches->pairs >> batches->merges == MAX_BATCHES)
        merge_neighbours(batches);
    uint32_t last = (uint32_t)(batches->pairs >> batches->merges);
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        batches->ns[last][side] += pair.ns[side];
    batches->count = last + 1;
    batches->pairs++;
    batches->runs += pair.runs;
    comparison->revision++;
}

void unpaired_add(Unpaired *unpaired, Side side, uint64_t ns) {
    unpaired->ns[side] += ns;
    unpaired->runs[side]++;
}

Pair unpaired_take(Unpaired *unpaired) {
    Pair pair = {.runs = unpaired->runs[SIDE_A] + unpaired->runs[SIDE_B]};
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        pair.ns[side] = unpaired->ns[side] / unpaired->runs[side] * pair.runs;
    *unpaired = (Unpaired){0};
    return pair;
}
