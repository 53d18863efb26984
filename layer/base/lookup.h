/* The layer's state for each object of one type, found by its handle, mostly without a lock.
 *
 * A cache stands before a locked map. Entries are recycled rather than freed, so a stale pointer
 * in the cache is safe to read, and its handle tells that it is stale. */
#ifndef HONE_LAYER_BASE_LOOKUP_H
#define HONE_LAYER_BASE_LOOKUP_H

#include "layer/base/handle_map.h"
#include "os/threads.h"

#include <stdatomic.h>

enum {
    LOOKUP_CACHE_BITS = 10
};

typedef struct LookupEntry {
    _Atomic uint64_t handle; /* 0 in a spare */
    unsigned creations;      /* a driver may answer equal create infos with one handle */
    struct LookupEntry *next_spare;
    uint64_t state[];
} LookupEntry;

typedef struct Lookup {
    size_t state_size;
    OsMutex lock;
    HandleMap entries;
    LookupEntry *spares;
    _Atomic(LookupEntry *) cache[1 << LOOKUP_CACHE_BITS];
} Lookup;

/* `lookup` is all zeros. */
void lookup_init(Lookup *lookup, size_t state_size);

/* Calls `release`, unless that is NULL, on each state that is left. */
void lookup_free(Lookup *lookup, void (*release)(void *state));

/* Stores a copy of `state`. False if out of memory, or if the handle already has a state, which
 * then lasts for one more removal. */
bool lookup_add(Lookup *lookup, uint64_t handle, const void *state);

/* Whether the handle had a state that is now gone, and has been copied to `state`. */
bool lookup_remove(Lookup *lookup, uint64_t handle, void *state);

void *lookup_find_and_cache(Lookup *lookup, uint64_t handle);

static inline size_t lookup_cache_index(uint64_t handle) {
    return (size_t)(handle * 0x9e3779b97f4a7c15u >> (64 - LOOKUP_CACHE_BITS));
}

/* NULL if the handle has no state. The state stays at its address until it is removed. */
static inline void *lookup_find(Lookup *lookup, uint64_t handle) {
    LookupEntry *entry = lookup->cache[lookup_cache_index(handle)];
    if (entry && handle && entry->handle == handle)
        return entry->state;
    return lookup_find_and_cache(lookup, handle);
}

#endif
