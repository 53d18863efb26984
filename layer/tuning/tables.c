#include "layer/tuning/tables.h"

#include "layer/base/host_buffer.h"

#include <stdlib.h>
#include <string.h>

enum {
    TABLE_BYTES = HONE_REPORT_WORDS * sizeof(uint32_t),
    TABLE_SLAB_BYTES = 64 * TABLE_BYTES,
    HOLDER_BYTES = sizeof(uint64_t),
    HOLDER_SLAB_BYTES = 8192 * HOLDER_BYTES
};

typedef struct Slab {
    struct Slab *older;
    HostBuffer buffer;
    uint64_t address;
} Slab;

static Slab *create_slab(const Device *device, size_t size) {
    HostBuffer buffer = host_buffer_create_addressed(device, size);
    Slab *slab = buffer.mapped ? malloc(sizeof *slab) : NULL;
    if (!slab) {
        host_buffer_destroy(device, &buffer);
        return NULL;
    }
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer.handle};
    *slab = (Slab){NULL, buffer, device->next.GetBufferDeviceAddress(device->handle, &info)};
    return slab;
}

/* Its address is a multiple of its size. */
static Piece take_piece(const Device *device, Pool *pool, size_t size, size_t slab_size) {
    if (!pool->newest || pool->used + size > slab_size) {
        Slab *slab = create_slab(device, slab_size);
        if (!slab)
            return (Piece){0};
        slab->older = pool->newest;
        *pool = (Pool){slab, (size_t)((0 - slab->address) % size)};
    }
    Piece piece = {(char *)pool->newest->buffer.mapped + pool->used,
                   pool->newest->address + pool->used};
    pool->used += size;
    memset(piece.mapped, 0, size);
    return piece;
}

Piece tables_take_holder(const Device *device, Tables *tables) {
    return take_piece(device, &tables->holders, HOLDER_BYTES, HOLDER_SLAB_BYTES);
}

volatile uint32_t *tables_fill_holder(const Device *device, Tables *tables, Piece holder) {
    Piece table = take_piece(device, &tables->tables, TABLE_BYTES, TABLE_SLAB_BYTES);
    memcpy(holder.mapped, &table.address, sizeof table.address);
    return table.mapped;
}

static void free_pool(const Device *device, Pool *pool) {
    for (Slab *slab = pool->newest, *older; slab; slab = older) {
        older = slab->older;
        host_buffer_destroy(device, &slab->buffer);
        free(slab);
    }
}

void tables_free(const Device *device, Tables *tables) {
    free_pool(device, &tables->holders);
    free_pool(device, &tables->tables);
}
