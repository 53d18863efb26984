/* The code that an application has handed over, by content, with the work done on it: the
 * rewrite that all pipelines share, and the variants made from that. */
#ifndef HONE_LAYER_REWRITE_SOURCES_H
#define HONE_LAYER_REWRITE_SOURCES_H

#include "layer/rewrite/rewriter.h"

typedef struct Variant {
    struct Variant *next; /* less recently used */
    uint64_t key;
    Shader *shader;
} Variant;

struct Source {
    uint64_t second_hash; /* so that 128 bits tell two sources apart */
    Shader *original;
    Shader *shared; /* what a module holds; may be `original` */
    HoneInterface interface;
    bool has_variants; /* a pipeline has something to choose, and the device specializes */
    _Atomic uint64_t unbilled_ns; /* Hone's time, until a record in the profile takes it */

    /* Guarded by the rewriter's lock. */
    unsigned references;
    bool is_kept; /* if not, it was past MAX_KEPT_BYTES and lasts for one call */
    bool is_loose;
    Variant *variants;
};

/* Finds or makes the source of this code. NULL if there is no code or no memory. */
Source *source_acquire(Device *device, const void *code, size_t size);

/* The same, for code that comes without a module: the latest of these stay for the next call. */
Source *source_acquire_loose(Device *device, const void *code, size_t size);

void source_release(Device *device, Source *source); /* NULL is fine */

/* A reference to the variant stored under `key`; or NULL. */
Shader *source_find_variant(Device *device, Source *source, uint64_t key);

/* Stores a variant, as far as the bounds allow. False if another thread was first. */
bool source_add_variant(Device *device, Source *source, uint64_t key, Shader *shader);

/* Once every module's source has been released. */
void sources_free(Device *device);

#endif
