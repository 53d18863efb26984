#include "layer/base/registry.h"

#include <stdlib.h>
#include <string.h>

/* Its address is the key of an item that is claimed and not published. */
static const char hidden;

static Registry *next_block(Registry *block) {
    Registry *next = block->next;
    if (next)
        return next;
    Registry *fresh = calloc(1, sizeof *fresh);
    char *items = calloc(REGISTRY_BLOCK_SIZE, block->item_size);
    if (fresh && items) {
        fresh->items = items;
        fresh->item_size = block->item_size;
        if (atomic_compare_exchange_strong(&block->next, &next, fresh))
            return fresh;
    }
    free(items);
    free(fresh);
    return next;
}

void *registry_claim(Registry *registry) {
    for (Registry *block = registry; block; block = next_block(block)) {
        for (size_t i = 0; i < REGISTRY_BLOCK_SIZE; i++) {
            const void *vacant = NULL;
            if (atomic_compare_exchange_strong(&block->keys[i], &vacant, &hidden))
                return memset(block->items + i * block->item_size, 0, block->item_size);
        }
    }
    return NULL;
}

static void set_key(Registry *registry, const void *item, const void *key) {
    for (Registry *block = registry; block; block = block->next)
        for (size_t i = 0; i < REGISTRY_BLOCK_SIZE; i++)
            if (block->items + i * block->item_size == item)
                block->keys[i] = key;
}

void registry_publish(Registry *registry, void *item, const void *handle) {
    set_key(registry, item, handle ? dispatch_key(handle) : &hidden);
}

void registry_release(Registry *registry, void *item) {
    set_key(registry, item, NULL);
}

void registry_visit(Registry *registry, void (*visit)(void *item)) {
    for (Registry *block = registry; block; block = block->next) {
        for (size_t i = 0; i < REGISTRY_BLOCK_SIZE; i++) {
            const void *key = block->keys[i];
            if (key && key != &hidden)
                visit(block->items + i * block->item_size);
        }
    }
}
