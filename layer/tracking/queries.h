/* Timestamp queries, and mapped memory for the GPU to copy their results to.
 *
 * Reading that memory needs no call into the driver. vkGetQueryPoolResults would: it cannot tell
 * one submission's results from the last one's, lavapipe idles the device in it, which can
 * deadlock a program, and at exit the driver may be gone. */
#ifndef HONE_LAYER_TRACKING_QUERIES_H
#define HONE_LAYER_TRACKING_QUERIES_H

#include "layer/base/device.h"
#include "os/threads.h"

enum {
    SPANS_PER_BLOCK = 16,
    BLOCKS_PER_SLAB = 64,
    MAX_SLABS = 256
};

/* What the GPU writes. */
typedef struct QueryResults {
    uint64_t ticks[SPANS_PER_BLOCK][2];
    /* In a command buffer's first block: how many of its spans have their ticks in place. */
    _Atomic uint32_t arrived;
    /* A cache line or a flush never covers two blocks. */
    char padding[256 - sizeof(uint32_t)];
} QueryResults;

/* Two queries for each of its spans. One command buffer has it at a time. */
typedef struct QueryBlock {
    VkQueryPool pool;
    uint32_t first_query;
    VkBuffer buffer;
    VkDeviceSize offset;
    QueryResults *results;
    struct QueryBlock *next_spare;
} QueryBlock;

/* All zeros, and an initialized lock, is empty. */
typedef struct Queries {
    OsMutex lock;
    struct QuerySlab *slabs;
    size_t slab_count;
    QueryBlock *spares;
} Queries;

/* NULL, with a warning, past MAX_SLABS or if the driver refuses. */
QueryBlock *queries_take(Device *device, Queries *queries);

void queries_give_back(Queries *queries, QueryBlock *const *blocks, size_t count);
void queries_free(Device *device, Queries *queries);

#endif
