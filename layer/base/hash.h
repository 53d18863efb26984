#ifndef HONE_LAYER_BASE_HASH_H
#define HONE_LAYER_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* XXH3-64. With seed 0 it is the hash that names a shader, which users store: never change it. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

uint64_t hash_string(const char *string, uint64_t seed);

#endif
