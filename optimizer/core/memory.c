#include "core/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SMALLEST_CHUNK = 16 << 10
};

struct Chunk {
    Chunk *older;
    size_t size;
    uint64_t bytes[];
};

void abandon(Memory *memory, HoneResult result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(memory->reason, memory->reason_size, format, arguments);
    va_end(arguments);
    memory->result = result;
    longjmp(memory->on_failure, 1);
}

void *resize_block(Memory *memory, void *block, size_t old_size, size_t new_size) {
    if (memory->held + (new_size - old_size) > memory->allowance) {
        memory->has_outgrown = true;
        abandon(memory, HONE_ERROR_LIMIT, "optimizing it would exceed the memory allowance");
    }
    void *resized = realloc(block, new_size);
    if (!resized)
        abandon(memory, HONE_ERROR_OUT_OF_MEMORY, "out of memory");
    memory->held += new_size - old_size;
    if (memory->held > memory->peak)
        memory->peak = memory->held;
    return resized;
}

static Chunk *take_spare(Memory *memory, size_t size) {
    while (memory->spare) {
        Chunk *chunk = memory->spare;
        memory->spare = chunk->older;
        if (chunk->size >= size)
            return chunk;
        memory->held -= sizeof(Chunk) + chunk->size;
        free(chunk);
    }
    return NULL;
}

void arena_add_chunk(Memory *memory, Arena *arena, size_t size) {
    Chunk *chunk = take_spare(memory, size);
    if (!chunk) {
        /* In proportion to what is held, so that a large module needs few chunks. */
        size_t usual = SMALLEST_CHUNK + (memory->held / 32 & ~(size_t)7);
        size = size > usual ? size : usual;
        chunk = resize_block(memory, NULL, 0, sizeof(Chunk) + size);
        chunk->size = size;
    }
    chunk->older = arena->chunk;
    *arena = (Arena){chunk, (char *)chunk->bytes, (char *)chunk->bytes + chunk->size};
}

void arena_rewind(Memory *memory, Arena *arena, Arena mark) {
    while (arena->chunk != mark.chunk) {
        Chunk *chunk = arena->chunk;
        arena->chunk = chunk->older;
        chunk->older = memory->spare;
        memory->spare = chunk;
    }
    *arena = mark;
}

void memory_release(Memory *memory) {
    arena_rewind(memory, &memory->lasting, (Arena){0});
    arena_rewind(memory, &memory->scratch, (Arena){0});
    take_spare(memory, SIZE_MAX);
}
