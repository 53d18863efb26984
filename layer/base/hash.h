#ifndef HONE_LAYER_BASE_HASH_H
#define HONE_LAYER_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* XXH3-64. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

uint64_t hash_string(const char *string, uint64_t seed);

/* Wide enough that two things with one digest are taken to be the same. */
typedef struct Digest {
    uint64_t low, high;
} Digest;

/* `low` is XXH3-64 with seed 0, the hash that names a shader. Users store that: never change it. */
Digest digest_of(const void *bytes, size_t size);

/* A digest of all that `digest` stands for, and these bytes. */
Digest digest_with(Digest digest, const void *bytes, size_t size);

#endif
