/* Allocations that are freed together: the layer's copies of an application's create infos. */
#ifndef HONE_LAYER_BASE_SCRATCH_H
#define HONE_LAYER_BASE_SCRATCH_H

#include <stddef.h>

/* All zeros is empty. */
typedef struct Scratch {
    struct ScratchBlock *newest;
} Scratch;

/* Zeroed memory for an array; or NULL. */
void *scratch_array(Scratch *scratch, size_t count, size_t item_size);

/* A copy of an array; or NULL. */
void *scratch_copy(Scratch *scratch, const void *items, size_t count, size_t item_size);

void scratch_free(Scratch *scratch);

#endif
