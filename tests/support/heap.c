#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static _Thread_local struct {
    size_t countdown;
    bool and_later, has_failed;
} plan;

void heap_fail(size_t number, bool and_later) {
    plan.countdown = number;
    plan.and_later = and_later;
    plan.has_failed = false;
}

void heap_fail_for_round(size_t round) {
    heap_fail(1 + round / 2, round % 2);
}

bool heap_recover(void) {
    bool has_failed = plan.has_failed;
    heap_fail(0, false);
    return has_failed;
}

static bool fails(void) {
    if (!(plan.has_failed && plan.and_later) && (plan.countdown == 0 || --plan.countdown > 0))
        return false;
    errno = ENOMEM;
    return plan.has_failed = true;
}

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return fails() ? NULL : __real_realloc(block, size);
}

void *heap_allocate_unfailing(size_t size) {
    void *block = __real_calloc(1, size);
    if (!block)
        abort();
    return block;
}

size_t heap_bytes_in_use(void) {
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
