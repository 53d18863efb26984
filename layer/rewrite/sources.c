#include "layer/rewrite/sources.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct KeptRewrite {
    struct KeptRewrite *next; /* less recently used */
    Digest key;
    Shader *shader;
} KeptRewrite;

static size_t bytes_of(const Shader *shader) {
    return shader ? sizeof(KeptRewrite) + sizeof *shader + shader->size : 0;
}

static void free_source(Source *source) {
    for (KeptRewrite *rewrite = source->rewrites, *next; rewrite; rewrite = next) {
        next = rewrite->next;
        shader_release(rewrite->shader);
        free(rewrite);
    }
    free(source->interface.spec_constants);
    shader_release(source->replacement);
    shader_release(source->original);
    free(source);
}

Source *source_create(Digest digest) {
    Shader named = {.hash = digest.low};
    snprintf(named.name, sizeof named.name, "%016" PRIx64, digest.low);
    Shader *original = shader_derive(&named, SHADER_UNCHANGED, NULL, 0);
    Source *source = original ? malloc(sizeof *source) : NULL;
    if (source)
        *source = (Source){digest, original, .references = 1, .bytes = sizeof *source};
    else
        shader_release(original);
    return source;
}

static Source *find_locked(SourceCache *cache, Digest digest) {
    Source *source = handle_map_get(&cache->by_hash, digest.low);
    if (!source || source->digest.high != digest.high)
        return NULL;
    source->references++;
    return source;
}

Source *source_find(Device *device, Digest digest) {
    os_lock(&rewriter_of(device)->lock);
    Source *source = find_locked(&rewriter_of(device)->sources, digest);
    os_unlock(&rewriter_of(device)->lock);
    return source;
}

static void keep_locked(SourceCache *cache, Source *source) {
    source->bytes += bytes_of(source->original) + bytes_of(source->replacement);
    source->is_kept = cache->bytes + source->bytes <= MAX_KEPT_BYTES &&
                      !handle_map_get(&cache->by_hash, source->digest.low) &&
                      handle_map_put(&cache->by_hash, source->digest.low, source);
    if (source->is_kept)
        cache->bytes += source->bytes;
}

Source *source_publish(Device *device, Source *source) {
    os_lock(&rewriter_of(device)->lock);
    Source *earlier = find_locked(&rewriter_of(device)->sources, source->digest);
    if (!earlier)
        keep_locked(&rewriter_of(device)->sources, source);
    os_unlock(&rewriter_of(device)->lock);
    if (earlier)
        free_source(source);
    return earlier ? earlier : source;
}

void source_keep_loose(Device *device, Source *source) {
    SourceCache *cache = &rewriter_of(device)->sources;
    Source *oldest = NULL;
    os_lock(&rewriter_of(device)->lock);
    if (!source->is_loose) {
        /* The ring turns for a source that did not fit as well, which makes room. */
        Source **slot = &cache->loose[cache->next_loose];
        cache->next_loose = (cache->next_loose + 1) % MAX_LOOSE_SOURCES;
        oldest = *slot;
        if (oldest)
            oldest->is_loose = false;
        *slot = NULL;
        if (source->is_kept) {
            *slot = source;
            source->is_loose = true;
            source->references++;
        }
    }
    os_unlock(&rewriter_of(device)->lock);
    source_release(device, oldest);
}

void source_release(Device *device, Source *source) {
    if (!source)
        return;
    SourceCache *cache = &rewriter_of(device)->sources;
    os_lock(&rewriter_of(device)->lock);
    bool is_last = --source->references == 0;
    if (is_last && source->is_kept) {
        handle_map_take(&cache->by_hash, source->digest.low);
        cache->bytes -= source->bytes;
    }
    os_unlock(&rewriter_of(device)->lock);
    if (is_last)
        free_source(source);
}

/* Moves the rewrite to the front of the list. */
static KeptRewrite *touch_locked(Source *source, Digest key) {
    KeptRewrite **link = &source->rewrites;
    while (*link && ((*link)->key.low != key.low || (*link)->key.high != key.high))
        link = &(*link)->next;
    KeptRewrite *rewrite = *link;
    if (rewrite) {
        *link = rewrite->next;
        rewrite->next = source->rewrites;
        source->rewrites = rewrite;
    }
    return rewrite;
}

Shader *source_find_rewrite(Device *device, Source *source, Digest key) {
    os_lock(&rewriter_of(device)->lock);
    KeptRewrite *rewrite = touch_locked(source, key);
    Shader *shader = rewrite ? shader_retain(rewrite->shader) : NULL;
    os_unlock(&rewriter_of(device)->lock);
    return shader;
}

static void change_bytes_locked(SourceCache *cache, Source *source, size_t added, size_t removed) {
    source->bytes += added - removed;
    if (source->is_kept)
        cache->bytes += added - removed;
}

/* Drops the source's least recently used rewrites while it has too many, or the device too much. */
static void trim_locked(SourceCache *cache, Source *source) {
    while (source->rewrites) {
        size_t count = 1;
        KeptRewrite **last = &source->rewrites;
        for (; (*last)->next; last = &(*last)->next)
            count++;
        if (count <= MAX_REWRITES && cache->bytes <= MAX_KEPT_BYTES)
            return;
        change_bytes_locked(cache, source, 0, bytes_of((*last)->shader));
        shader_release((*last)->shader);
        free(*last);
        *last = NULL;
    }
}

bool source_add_rewrite(Device *device, Source *source, Digest key, Shader *shader) {
    SourceCache *cache = &rewriter_of(device)->sources;
    KeptRewrite *rewrite = malloc(sizeof *rewrite);
    os_lock(&rewriter_of(device)->lock);
    bool is_new = !touch_locked(source, key);
    if (rewrite && is_new) {
        *rewrite = (KeptRewrite){source->rewrites, key, shader_retain(shader)};
        source->rewrites = rewrite;
        rewrite = NULL;
        change_bytes_locked(cache, source, bytes_of(shader), 0);
        trim_locked(cache, source);
    }
    os_unlock(&rewriter_of(device)->lock);
    free(rewrite);
    return is_new;
}

void sources_free(Device *device) {
    for (size_t i = 0; i < MAX_LOOSE_SOURCES; i++)
        source_release(device, rewriter_of(device)->sources.loose[i]);
    handle_map_free(&rewriter_of(device)->sources.by_hash);
}
