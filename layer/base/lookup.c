#include "layer/base/lookup.h"

#include <stdlib.h>
#include <string.h>

void lookup_init(Lookup *lookup, size_t state_size) {
    lookup->state_size = state_size;
    lookup->lock = (OsMutex)OS_MUTEX_INIT;
}

void lookup_free(Lookup *lookup, void (*release)(void *state)) {
    for (size_t i = 0; i < lookup->entries.capacity; i++) {
        LookupEntry *entry = lookup->entries.slots[i].value;
        if (entry && release)
            release(entry->state);
        free(entry);
    }
    handle_map_free(&lookup->entries);
    for (LookupEntry *entry = lookup->spares, *next; entry; entry = next) {
        next = entry->next_spare;
        free(entry);
    }
}

static bool add_locked(Lookup *lookup, uint64_t handle, const void *state) {
    LookupEntry *known = handle_map_get(&lookup->entries, handle);
    if (known) {
        known->creations++;
        return false;
    }
    if (!lookup->spares)
        lookup->spares = calloc(1, sizeof(LookupEntry) + lookup->state_size);
    LookupEntry *entry = lookup->spares;
    if (!entry || !handle_map_put(&lookup->entries, handle, entry))
        return false;
    lookup->spares = entry->next_spare;
    memcpy(entry->state, state, lookup->state_size);
    entry->creations = 1;
    entry->handle = handle;
    return true;
}

bool lookup_add(Lookup *lookup, uint64_t handle, const void *state) {
    os_lock(&lookup->lock);
    bool added = add_locked(lookup, handle, state);
    os_unlock(&lookup->lock);
    return added;
}

bool lookup_remove(Lookup *lookup, uint64_t handle, void *state) {
    os_lock(&lookup->lock);
    LookupEntry *entry = handle_map_get(&lookup->entries, handle);
    bool is_gone = entry && --entry->creations == 0;
    if (is_gone) {
        handle_map_take(&lookup->entries, handle);
        memcpy(state, entry->state, lookup->state_size);
        entry->handle = 0;
        entry->next_spare = lookup->spares;
        lookup->spares = entry;
    }
    os_unlock(&lookup->lock);
    return is_gone;
}

void *lookup_find_and_cache(Lookup *lookup, uint64_t handle) {
    os_lock(&lookup->lock);
    LookupEntry *entry = handle_map_get(&lookup->entries, handle);
    if (entry)
        lookup->cache[lookup_cache_index(handle)] = entry;
    os_unlock(&lookup->lock);
    return entry ? entry->state : NULL;
}
