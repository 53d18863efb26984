#include "layer/tracking/queries.h"

#include "layer/base/host_buffer.h"
#include "layer/base/quirks.h"

#include <stdlib.h>

enum {
    MAX_VIEWS = 32
};

/* Devices allow few allocations, so blocks are made many at a time. */
typedef struct QuerySlab {
    struct QuerySlab *next;
    VkQueryPool pool;
    HostBuffer results;
    QueryBlock blocks[BLOCKS_PER_SLAB];
} QuerySlab;

static void destroy_slab(const Device *device, QuerySlab *slab) {
    device->next.DestroyQueryPool(device->handle, slab->pool, NULL);
    host_buffer_destroy(device, &slab->results);
    free(slab);
}

static void add_slab(const Device *device, Queries *queries) {
    QuerySlab *slab = calloc(1, sizeof *slab);
    if (!slab)
        return;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = BLOCKS_PER_SLAB * SPANS_PER_BLOCK * 2};
    if (quirk_of(&device->properties, QUIRK_TIMESTAMP_FOR_EACH_VIEW))
        info.queryCount += MAX_VIEWS;
    VkQueryPool pool;
    slab->results = host_buffer_create(device, BLOCKS_PER_SLAB * sizeof(QueryResults));
    QueryResults *results = slab->results.mapped;
    if (!results ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS) {
        destroy_slab(device, slab);
        return;
    }
    slab->pool = pool;
    for (uint32_t i = BLOCKS_PER_SLAB; i-- > 0;) {
        slab->blocks[i] = (QueryBlock){.pool = pool,
                                       .first_query = i * SPANS_PER_BLOCK * 2,
                                       .buffer = slab->results.handle,
                                       .offset = i * sizeof *results,
                                       .results = &results[i],
                                       .next_spare = queries->spares};
        queries->spares = &slab->blocks[i];
    }
    slab->next = queries->slabs;
    queries->slabs = slab;
    queries->slab_count++;
}

QueryBlock *queries_take(Device *device, Queries *queries) {
    os_lock(&queries->lock);
    if (!queries->spares && queries->slab_count < MAX_SLABS)
        add_slab(device, queries);
    QueryBlock *block = queries->spares;
    if (block)
        queries->spares = block->next_spare;
    os_unlock(&queries->lock);
    if (!block)
        log_warning(&device->instance->log, "out of timestamp queries: some work is not timed");
    return block;
}

void queries_give_back(Queries *queries, QueryBlock *const *blocks, size_t count) {
    os_lock(&queries->lock);
    for (size_t i = 0; i < count; i++) {
        blocks[i]->next_spare = queries->spares;
        queries->spares = blocks[i];
    }
    os_unlock(&queries->lock);
}

void queries_free(Device *device, Queries *queries) {
    for (QuerySlab *slab = queries->slabs, *next; slab; slab = next) {
        next = slab->next;
        destroy_slab(device, slab);
    }
}
