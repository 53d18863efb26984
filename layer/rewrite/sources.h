/* The code that an application has handed over, by content: what is known of it, and the rewrites
 * that were made of it. The code itself stays with its module, or with the application. */
#ifndef HONE_LAYER_REWRITE_SOURCES_H
#define HONE_LAYER_REWRITE_SOURCES_H

#include "layer/rewrite/rewriter.h"

struct Source {
    Digest digest;
    Shader *original;        /* without words */
    Shader *replacement;     /* or NULL */
    HoneInterface interface; /* with its constants in memory from malloc */
    bool has_variants;       /* a pipeline has something to choose, and the device specializes */
    bool needs_code;         /* for rewrites that only a pipeline can ask for */

    /* Protected by the rewriter's lock. */
    unsigned references;
    bool is_kept; /* if not, it was past MAX_KEPT_BYTES and lasts for one call */
    bool is_loose;
    size_t bytes;
    struct KeptRewrite *rewrites;
};

static inline bool source_may_be_rewritten(const Source *source) {
    return source->original->outcome != SHADER_SKIPPED && !source->replacement;
}

/* A source that no other thread knows yet; or NULL. */
Source *source_create(Digest digest);

/* Lets other threads find it. Takes over the reference, and returns one: to another source if a
 * thread was there first. */
Source *source_publish(Device *device, Source *source);

/* A reference; or NULL. */
Source *source_find(Device *device, Digest digest);

/* For code that comes without a module: the latest of these stay for the next call. */
void source_keep_loose(Device *device, Source *source);

void source_release(Device *device, Source *source); /* NULL is fine */

/* A reference to the rewrite stored under `key`; or NULL. */
Shader *source_find_rewrite(Device *device, Source *source, Digest key);

/* Stores a rewrite, as far as the bounds allow. False if another thread was first. */
bool source_add_rewrite(Device *device, Source *source, Digest key, Shader *shader);

/* Once every module's source has been released. */
void sources_free(Device *device);

#endif
