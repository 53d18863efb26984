/* Finds the layer's instance or device for a dispatchable handle, without a lock.
 *
 * The first block of items is static, so a few instances and devices need no memory that could
 * be refused. Later blocks are never freed, which is what lets readers go unlocked. */
#ifndef HONE_LAYER_BASE_REGISTRY_H
#define HONE_LAYER_BASE_REGISTRY_H

#include <stdatomic.h>
#include <stddef.h>

enum {
    REGISTRY_BLOCK_SIZE = 16
};

typedef struct Registry {
    char *items; /* REGISTRY_BLOCK_SIZE of them */
    size_t item_size;
    _Atomic(const void *) keys[REGISTRY_BLOCK_SIZE];
    _Atomic(struct Registry *) next;
} Registry;

/* A zeroed item that no handle finds yet; or NULL. */
void *registry_claim(Registry *registry);

/* Lets `handle` and its children find the item. NULL hides it again. */
void registry_publish(Registry *registry, void *item, const void *handle);

void registry_release(Registry *registry, void *item);

void registry_visit(Registry *registry, void (*visit)(void *item));

/* A handle and its children start with the same pointer: the loader's dispatch table. */
static inline const void *dispatch_key(const void *handle) {
    return *(const void *const *)handle;
}

static inline void *registry_find(Registry *registry, const void *handle) {
    const void *key = dispatch_key(handle);
    for (Registry *block = registry; block; block = block->next)
        for (size_t i = 0; i < REGISTRY_BLOCK_SIZE; i++)
            if (atomic_load_explicit(&block->keys[i], memory_order_acquire) == key)
                return block->items + i * block->item_size;
    return NULL;
}

#endif
