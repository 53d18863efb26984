#include "layer/tracking/queries.h"

#include "layer/base/quirks.h"

#include <stdlib.h>

enum {
    MAX_VIEWS = 32
};

/* Devices allow few allocations, so blocks are made many at a time. */
typedef struct QuerySlab {
    struct QuerySlab *next;
    VkQueryPool pool;
    VkBuffer buffer;
    VkDeviceMemory memory;
    QueryBlock blocks[BLOCKS_PER_SLAB];
} QuerySlab;

/* Vulkan promises a coherent type. A cached one is far faster to read. */
static uint32_t choose_memory_type(const Device *device, uint32_t allowed_types) {
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    device->instance->next.GetPhysicalDeviceMemoryProperties(device->physical_device, &memory);
    uint32_t first_coherent = 0, first_cached = UINT32_MAX;
    for (uint32_t i = memory.memoryTypeCount; i-- > 0;) {
        VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
        if (!(allowed_types >> i & 1) || (flags & coherent) != coherent)
            continue;
        first_coherent = i;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            first_cached = i;
    }
    return first_cached != UINT32_MAX ? first_cached : first_coherent;
}

static QueryResults *create_results(const Device *device, QuerySlab *slab) {
    const DeviceCommands *next = &device->next;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = BLOCKS_PER_SLAB * sizeof(QueryResults),
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    if (next->CreateBuffer(device->handle, &info, NULL, &buffer) != VK_SUCCESS)
        return NULL;
    slab->buffer = buffer;

    VkMemoryRequirements needs;
    next->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex =
                                           choose_memory_type(device, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    if (next->AllocateMemory(device->handle, &allocation, NULL, &memory) != VK_SUCCESS)
        return NULL;
    slab->memory = memory;

    void *mapped;
    if (next->BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        next->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        return NULL;
    return mapped;
}

static void destroy_slab(const Device *device, QuerySlab *slab) {
    device->next.DestroyQueryPool(device->handle, slab->pool, NULL);
    device->next.DestroyBuffer(device->handle, slab->buffer, NULL);
    device->next.FreeMemory(device->handle, slab->memory, NULL);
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
    QueryResults *results = create_results(device, slab);
    if (!results ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS) {
        destroy_slab(device, slab);
        return;
    }
    slab->pool = pool;
    for (uint32_t i = BLOCKS_PER_SLAB; i-- > 0;) {
        slab->blocks[i] = (QueryBlock){.pool = pool,
                                       .first_query = i * SPANS_PER_BLOCK * 2,
                                       .buffer = slab->buffer,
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
