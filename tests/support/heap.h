/* In a program that links test_heap, the product's allocations pass through here. */
#ifndef TESTS_SUPPORT_HEAP_H
#define TESTS_SUPPORT_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the allocation with this number, counted from 1 on this thread, fail; with `and_later`,
 * all after it too. */
void heap_fail(size_t number, bool and_later);

/* Rounds from 0 on make each allocation fail in turn: alone, and then with all after it. */
void heap_fail_for_round(size_t round);

/* Lets allocations succeed again. Returns whether one failed. */
bool heap_recover(void);

/* Zeroed. */
void *heap_allocate_unfailing(size_t size) __attribute__((returns_nonnull));

size_t heap_bytes_in_use(void);

#endif
