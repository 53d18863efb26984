/* All the memory of one call, and its one exit for failure. */
#ifndef HONE_MEMORY_H
#define HONE_MEMORY_H

#include "core/compiler.h"

#include <hone.h>
#include <setjmp.h>

/* The library is built as one translation unit, in which every name but hone.h's is static. The
 * files also compile one by one, for tests of their insides. */
#ifndef INTERNAL
#define INTERNAL
#endif

typedef struct Chunk Chunk;

/* Bump allocation. A copy of an Arena is a mark that arena_rewind returns to. */
typedef struct Arena {
    Chunk *chunk;
    char *next, *end;
} Arena;

typedef struct Memory {
    Arena lasting; /* until the call ends */
    Arena scratch; /* until the current pass ends */
    Chunk *spare;  /* given back by arena_rewind */
    size_t held, peak, allowance;
    bool has_outgrown; /* the allowance, or the limit on the output */

    jmp_buf on_failure;
    HoneResult result;
    char *reason;
    size_t reason_size;
} Memory;

/* Abandons the call: records why, and jumps to `on_failure`. */
INTERNAL _Noreturn void abandon(Memory *memory, HoneResult result, const char *format, ...)
    HINTS(format(printf, 3, 4), cold);

/* realloc, counted. The caller frees the block, also after a failure. */
INTERNAL void *resize_block(Memory *memory, void *block, size_t old_size, size_t new_size);

INTERNAL void arena_add_chunk(Memory *memory, Arena *arena, size_t size);
INTERNAL void arena_rewind(Memory *memory, Arena *arena, Arena mark);
INTERNAL void memory_release(Memory *memory);

/* Uninitialized, and never NULL. */
static inline void *arena_take(Memory *memory, Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (!arena->chunk || size > (size_t)(arena->end - arena->next))
        arena_add_chunk(memory, arena, size);
    arena->next += size;
    return arena->next - size;
}

#endif
