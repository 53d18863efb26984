/* Arrays that grow. */
#ifndef HONE_LAYER_BASE_ARRAY_H
#define HONE_LAYER_BASE_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>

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

#endif
