#include "layer/base/handle_map.h"

#include <stdlib.h>

static size_t home_of(const HandleMap *map, uint64_t key) {
    return (size_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15u) >> 32) & (map->capacity - 1);
}

/* The key's slot, or the vacant one where it belongs. */
static HandleSlot *probe(const HandleMap *map, uint64_t key) {
    size_t index = home_of(map, key);
    while (map->slots[index].value && map->slots[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->slots[index];
}

void *handle_map_get(const HandleMap *map, uint64_t key) {
    return map->count ? probe(map, key)->value : NULL;
}

static bool grow(HandleMap *map) {
    HandleMap grown = {.capacity = map->capacity ? 2 * map->capacity : 16, .count = map->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *probe(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

bool handle_map_put(HandleMap *map, uint64_t key, void *value) {
    bool is_new = !handle_map_get(map, key);
    if (is_new && 2 * map->count >= map->capacity && !grow(map))
        return false;
    *probe(map, key) = (HandleSlot){key, value};
    map->count += is_new;
    return true;
}

void *handle_map_get_or_add(HandleMap *map, uint64_t key, size_t size) {
    void *value = handle_map_get(map, key);
    if (value)
        return value;
    value = calloc(1, size);
    if (value && handle_map_put(map, key, value))
        return value;
    free(value);
    return NULL;
}

void *handle_map_take(HandleMap *map, uint64_t key) {
    void *value = handle_map_get(map, key);
    if (!value)
        return NULL;
    /* Later entries move back into the hole, unless that would put them before their home. */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(probe(map, key) - map->slots);
    for (size_t i = (hole + 1) & mask; map->slots[i].value; i = (i + 1) & mask) {
        if (((i - home_of(map, map->slots[i].key)) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = NULL;
    map->count--;
    return value;
}

void handle_map_free(HandleMap *map) {
    free(map->slots);
    *map = (HandleMap){0};
}

void handle_map_free_with_values(HandleMap *map) {
    for (size_t i = 0; i < map->capacity; i++)
        free(map->slots[i].value);
    handle_map_free(map);
}
