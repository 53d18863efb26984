/* A hash table from a handle or a hash to a pointer. The caller does the locking. */
#ifndef HONE_LAYER_BASE_HANDLE_MAP_H
#define HONE_LAYER_BASE_HANDLE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct HandleSlot {
    uint64_t key;
    void *value; /* NULL in a vacant slot */
} HandleSlot;

/* All zeros is an empty map. To visit every value, walk the slots. */
typedef struct HandleMap {
    HandleSlot *slots;
    size_t capacity;
    size_t count;
} HandleMap;

void *handle_map_get(const HandleMap *map, uint64_t key);

/* Adds or overwrites; `value` is not NULL. False if out of memory. */
bool handle_map_put(HandleMap *map, uint64_t key, void *value);

/* The value, which is added as `size` zeros from malloc if need be. NULL if out of memory. */
void *handle_map_get_or_add(HandleMap *map, uint64_t key, size_t size);

/* Removes a key and returns its value, or NULL. */
void *handle_map_take(HandleMap *map, uint64_t key);

/* Frees the table but not the values. */
void handle_map_free(HandleMap *map);

/* For values that came from malloc. */
void handle_map_free_with_values(HandleMap *map);

#endif
