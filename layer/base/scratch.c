#include "layer/base/scratch.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct ScratchBlock {
    struct ScratchBlock *older;
    uint64_t data[];
} ScratchBlock;

void *scratch_array(Scratch *scratch, size_t count, size_t item_size) {
    if (count > (SIZE_MAX - sizeof(ScratchBlock)) / item_size)
        return NULL;
    ScratchBlock *block = calloc(1, sizeof *block + count * item_size);
    if (!block)
        return NULL;
    block->older = scratch->newest;
    scratch->newest = block;
    return block->data;
}

void *scratch_copy(Scratch *scratch, const void *items, size_t count, size_t item_size) {
    void *copy = scratch_array(scratch, count, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

void scratch_free(Scratch *scratch) {
    while (scratch->newest) {
        ScratchBlock *block = scratch->newest;
        scratch->newest = block->older;
        free(block);
    }
}
