/* The test programs are linked so that the product's allocations pass through here. */
#ifndef TESTS_LAYER_MOCK_HEAP_H
#define TESTS_LAYER_MOCK_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the allocation with this number, counted from 1 on this thread, fail; with `and_later`,
 * all after it too. */
void heap_fail(size_t number, bool and_later);

/* Lets allocations succeed again. Returns whether one failed. */
bool heap_recover(void);

/* Zeroed. */
void *heap_allocate_unfailing(size_t size) __attribute__((returns_nonnull));

size_t heap_bytes_in_use(void);

#endif
