#include "layer/base/hash.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t hash_string(const char *string, uint64_t seed) {
    return hash_bytes(string, strlen(string), seed);
}

Digest digest_of(const void *bytes, size_t size) {
    /* Of a long input, XXH3-64 is the low half of XXH3-128, so one pass gives both. */
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (Digest){size > XXH3_MIDSIZE_MAX ? hash.low64 : XXH3_64bits(bytes, size), hash.high64};
}

Digest digest_with(Digest digest, const void *bytes, size_t size) {
    Digest both[] = {digest, digest_of(bytes, size)};
    return digest_of(both, sizeof both);
}
