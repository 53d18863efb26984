#include "layer/rewrite/sources.h"

#include "layer/base/hash.h"
#include "layer/rewrite/summary.h"

#include <stdlib.h>

/* A variant costs a reading of the whole module, so one for each entry point takes quadratic time.
 * The bound looks at the module alone, since a pipeline must get the same code in every run. */
enum {
    FEW_ENTRY_POINTS = 32,
    MAX_REREAD_BYTES = 8 << 20
};

static size_t bytes_of(const Shader *shader) {
    return sizeof *shader + (shader->words ? shader->size : 0);
}

static size_t source_bytes(const Source *source) {
    return sizeof *source + bytes_of(source->original) +
           (source->shared == source->original ? 0 : bytes_of(source->shared));
}

static size_t variant_bytes(const Source *source, const Shader *shader) {
    return sizeof(Variant) + (shader == source->shared ? 0 : bytes_of(shader));
}

static void free_variant(Variant *variant) {
    shader_release(variant->shader);
    free(variant);
}

static void free_source(Source *source) {
    for (Variant *variant = source->variants, *next; variant; variant = next) {
        next = variant->next;
        free_variant(variant);
    }
    hone_interface_free(&source->interface);
    shader_release(source->shared);
    shader_release(source->original);
    free(source);
}

static Shader *rewrite(const Device *device, Shader *original, uint64_t start_ns) {
    const Instance *instance = device->instance;
    if (settings_skip_shader(&instance->settings, original->hash)) {
        log_line(&instance->log, LOG_SHADERS, "shader %s skipped", original->name);
        original->outcome = SHADER_SKIPPED;
        return shader_retain(original);
    }
    Shader *shader = shader_replacement(instance, original);
    HoneOutput output;
    if (shader) {
        /* Only for the count of instructions. */
        shader_release(shader_optimize(original, &(HoneOptions){.level = HONE_LEVEL_OFF}, &output));
    } else {
        HoneOptions options = device->options;
        options.is_final = !rewriter_of(device)->specializes;
        shader = shader_optimize(original, &options, &output);
        if (!shader)
            return NULL;
        shader_log(instance, "shader", original->name, &output, os_now_ns() - start_ns, "");
    }
    original->instructions_before = original->instructions_after = output.instructions_before;
    shader->instructions_before = output.instructions_before;
    return shader;
}

static bool can_have_variants(const Device *device, Source *source) {
    const Shader *shared = source->shared;
    bool was_read = shared->instructions_before > 0;
    if (!rewriter_of(device)->specializes || !was_read || shared->outcome == SHADER_REPLACED)
        return false;
    hone_inspect(shared->words, shared->size / sizeof *shared->words, &source->interface);
    size_t entry_points = source->interface.entry_point_count;
    if (entry_points > FEW_ENTRY_POINTS && shared->size > MAX_REREAD_BYTES / entry_points) {
        log_line(&device->instance->log, LOG_SHADERS,
                 "not specializing %s: %zu entry points are too many for its size", shared->name,
                 entry_points);
        return false;
    }
    return source->interface.spec_constant_count > 0 || entry_points > 1;
}

static bool may_be_rewritten_again(const Instance *instance, uint64_t hash) {
    return settings_flag(&instance->settings, SETTING_ADAPTIVE) || instance->observes ||
           tuning_mentions(&instance->tuning, hash);
}

static Source *make_source(Device *device, const void *code, size_t size, uint64_t hash) {
    uint64_t start_ns = os_now_ns();
    Source *source = calloc(1, sizeof *source);
    if (!source)
        return NULL;
    source->references = 1;
    source->original = shader_copy(code, size, hash);
    if (source->original) {
        shader_dump(device->instance, source->original, "in");
        source->shared = rewrite(device, source->original, start_ns);
    }
    if (!source->shared) {
        free_source(source);
        return NULL;
    }
    summary_count_shader(device, source->shared);
    if (source->shared->outcome == SHADER_REWRITTEN)
        shader_dump(device->instance, source->shared, "out");
    source->has_variants = can_have_variants(device, source);
    if (source->shared == source->original && !source->has_variants &&
        !may_be_rewritten_again(device->instance, hash)) {
        free(source->original->words);
        source->original->words = NULL;
    }
    source->unbilled_ns = os_now_ns() - start_ns;
    rewriter_of(device)->totals.hone_ns += source->unbilled_ns;
    return source;
}

static Source *find_locked(SourceCache *cache, uint64_t hash, uint64_t second_hash) {
    Source *source = handle_map_get(&cache->by_hash, hash);
    if (!source || source->second_hash != second_hash)
        return NULL;
    source->references++;
    return source;
}

static void keep_locked(SourceCache *cache, Source *source) {
    uint64_t hash = source->original->hash;
    source->is_kept = cache->bytes + source_bytes(source) <= MAX_KEPT_BYTES &&
                      !handle_map_get(&cache->by_hash, hash) &&
                      handle_map_put(&cache->by_hash, hash, source);
    if (source->is_kept)
        cache->bytes += source_bytes(source);
}

static void forget_locked(SourceCache *cache, const Source *source) {
    handle_map_take(&cache->by_hash, source->original->hash);
    cache->bytes -= source_bytes(source);
    for (const Variant *variant = source->variants; variant; variant = variant->next)
        cache->bytes -= variant_bytes(source, variant->shader);
}

Source *source_acquire(Device *device, const void *code, size_t size) {
    if (!code || size == 0)
        return NULL;
    uint64_t hash = hash_bytes(code, size, 0), second_hash = hash_bytes(code, size, 1);
    os_lock(&rewriter_of(device)->lock);
    Source *found = find_locked(&rewriter_of(device)->sources, hash, second_hash);
    os_unlock(&rewriter_of(device)->lock);
    if (found)
        return found;

    /* Threads that bring the same code at once all do the work; waiting would be no faster. */
    Source *made = make_source(device, code, size, hash);
    if (!made)
        return NULL;
    made->second_hash = second_hash;
    os_lock(&rewriter_of(device)->lock);
    found = find_locked(&rewriter_of(device)->sources, hash, second_hash);
    if (!found)
        keep_locked(&rewriter_of(device)->sources, made);
    os_unlock(&rewriter_of(device)->lock);
    if (found)
        free_source(made);
    return found ? found : made;
}

Source *source_acquire_loose(Device *device, const void *code, size_t size) {
    Source *source = source_acquire(device, code, size);
    if (!source)
        return NULL;
    SourceCache *cache = &rewriter_of(device)->sources;
    Source *oldest = NULL;
    os_lock(&rewriter_of(device)->lock);
    if (!source->is_loose) {
        /* The ring turns for a source that did not fit as well, which makes room. */
        Source **slot = &cache->loose[cache->next_loose++ % MAX_LOOSE_SOURCES];
        oldest = *slot;
        if (oldest)
            oldest->is_loose = false;
        *slot = source->is_kept ? source : NULL;
        source->is_loose = source->is_kept;
        source->references += source->is_kept;
    }
    os_unlock(&rewriter_of(device)->lock);
    source_release(device, oldest);
    return source;
}

void source_release(Device *device, Source *source) {
    if (!source)
        return;
    os_lock(&rewriter_of(device)->lock);
    bool is_last = --source->references == 0;
    if (is_last && source->is_kept)
        forget_locked(&rewriter_of(device)->sources, source);
    os_unlock(&rewriter_of(device)->lock);
    if (is_last)
        free_source(source);
}

/* Moves the variant to the front of the list. */
static Variant *touch_locked(Source *source, uint64_t key) {
    Variant **link = &source->variants;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    Variant *variant = *link;
    if (variant) {
        *link = variant->next;
        variant->next = source->variants;
        source->variants = variant;
    }
    return variant;
}

Shader *source_find_variant(Device *device, Source *source, uint64_t key) {
    os_lock(&rewriter_of(device)->lock);
    Variant *variant = touch_locked(source, key);
    Shader *shader = variant ? shader_retain(variant->shader) : NULL;
    os_unlock(&rewriter_of(device)->lock);
    return shader;
}

/* Drops the source's least recently used variant if there is one too many, of either kind. */
static void trim_locked(SourceCache *cache, Source *source) {
    while (source->variants) {
        size_t count = 1;
        Variant **last = &source->variants;
        for (; (*last)->next; last = &(*last)->next)
            count++;
        if (count <= MAX_VARIANTS && cache->bytes <= MAX_KEPT_BYTES)
            return;
        cache->bytes -= variant_bytes(source, (*last)->shader);
        free_variant(*last);
        *last = NULL;
    }
}

bool source_add_variant(Device *device, Source *source, uint64_t key, Shader *shader) {
    Variant *variant = malloc(sizeof *variant);
    os_lock(&rewriter_of(device)->lock);
    bool is_new = !touch_locked(source, key);
    if (variant && is_new && source->is_kept) {
        *variant = (Variant){source->variants, key, shader_retain(shader)};
        source->variants = variant;
        variant = NULL;
        rewriter_of(device)->sources.bytes += variant_bytes(source, shader);
        trim_locked(&rewriter_of(device)->sources, source);
    }
    os_unlock(&rewriter_of(device)->lock);
    free(variant);
    return is_new;
}

void sources_free(Device *device) {
    for (size_t i = 0; i < MAX_LOOSE_SOURCES; i++)
        source_release(device, rewriter_of(device)->sources.loose[i]);
    handle_map_free(&rewriter_of(device)->sources.by_hash);
}
