/* Arrays that grow, and lists of names. */
#ifndef HONE_LAYER_BASE_ARRAY_H
#define HONE_LAYER_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for `count` items. False, with the array as it was, if out of memory. */
#define ARRAY_RESERVE(items, capacity, count)                                                      \
    ((count) <= (capacity) ||                                                                      \
     ((items) = array_grow(items, &(capacity), count, sizeof *(items)), (count) <= (capacity)))

static inline void *array_grow(void *items, size_t *capacity, size_t count, size_t item_size) {
    void *grown = realloc(items, 2 * count * item_size);
    if (!grown)
        return items;
    *capacity = 2 * count;
    return grown;
}

static inline bool is_listed(const char *const *names, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

#endif
