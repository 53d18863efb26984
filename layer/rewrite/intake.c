#include "layer/rewrite/intake.h"

#include "layer/rewrite/remembered.h"
#include "layer/rewrite/rewrites.h"
#include "layer/rewrite/summary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A variant costs a reading of the whole module, so one for each entry point takes quadratic time.
 * The bound looks at the module alone, since a pipeline must get the same code in every run. */
enum {
    FEW_ENTRY_POINTS = 32,
    MAX_REREAD_BYTES = 8 << 20
};

static bool can_have_variants(const Device *device, const Source *source, Code code) {
    size_t entry_points = source->interface.entry_point_count;
    if (!rewriter_of(device)->specializes)
        return false;
    if (entry_points > FEW_ENTRY_POINTS && code.size > MAX_REREAD_BYTES / entry_points) {
        log_line(&device->instance->log, LOG_SHADERS,
                 "not specializing %s: %zu entry points are too many for its size",
                 source->original->name, entry_points);
        return false;
    }
    return source->interface.spec_constant_count > 0 || entry_points > 1;
}

/* False if out of memory. */
static bool inspect(const Device *device, Source *source, Code code) {
    size_t word_count = code.size / sizeof(uint32_t);
    const char *file = hone_source_file(code.words, word_count);
    if (file)
        snprintf(source->original->source_file, SOURCE_FILE_SIZE, "%s",
                 text_file_name(text_of(file)).start);
    HoneInterface found;
    HoneResult result = hone_inspect(code.words, word_count, &found);
    size_t size = found.spec_constant_count * sizeof *found.spec_constants;
    source->interface = found;
    source->interface.writes_depth |= result != HONE_SUCCESS; /* for all that is known */
    source->interface.spec_constants = malloc(size + 1);
    if (source->interface.spec_constants && size)
        memcpy(source->interface.spec_constants, found.spec_constants, size);
    hone_interface_free(&found);
    source->has_variants = can_have_variants(device, source, code);
    return source->interface.spec_constants && result != HONE_ERROR_OUT_OF_MEMORY;
}

/* A module with variants gets the rest of the passes when its values are known. */
static Shader *rewrite_module(Device *device, Source *source, Code code) {
    if (source->has_variants)
        return rewrite_in_place(device, source, code);
    Request request = request_for_module(device, source, code);
    return rewrite_worthwhile(device, &request);
}

static void take_facts(Source *source, const Shader *answer) {
    Shader *original = source->original;
    original->instructions_before = original->instructions_after = answer->instructions_before;
    original->has_free_floats = answer->has_free_floats;
    source->has_variants &= answer->instructions_before > 0;
    /* A pipeline that places by its outputs takes the in-place rewrite, which is not made yet. */
    source->needs_code = answer->words && answer->has_free_floats && !shader_is_in_place(answer);
}

/* The profile shows the original's size beside the replacement's. */
static void count_replaced_instructions(Source *source, Code code) {
    HoneOutput output;
    shader_release(
        shader_optimize(source->original, code, &(HoneOptions){.level = HONE_LEVEL_OFF}, &output));
    source->replacement->instructions_before = output.instructions_before;
}

static bool is_watched(const Instance *instance) {
    return instance->log.level != LOG_NONE || settings_path(&instance->settings, SETTING_DUMP_DIR);
}

static bool is_wanted_by_a_feature(const Device *device, uint64_t hash) {
    for (const Feature *const *it = device->started; *it; it++)
        if ((*it)->needs_code && (*it)->needs_code(device, hash))
            return true;
    return false;
}

/* False if the source is of no use. */
static bool take_in(Device *device, Source *source, Code code) {
    const Instance *instance = device->instance;
    if (code.words)
        shader_dump(instance, source->original->name, code, "in");
    bool is_known = recall_source(device, source);
    if (!is_known && !(code.words && inspect(device, source, code)))
        return false;
    if (settings_skip_shader(&instance->settings, source->digest.low)) {
        log_line(&instance->log, LOG_SHADERS, "shader %s skipped", source->original->name);
        source->original->outcome = SHADER_SKIPPED;
        summary_count_shader(device, source->original);
        return true;
    }
    source->replacement = shader_replacement(instance, source->original);
    if (source->replacement) {
        count_replaced_instructions(source, code);
        summary_count_shader(device, source->replacement);
        return true;
    }
    /* A later launch reads no more from the store than its pipelines use. */
    if (!is_known || !source->has_variants || is_watched(instance)) {
        Shader *answer = rewrite_module(device, source, code);
        if (!answer)
            return false;
        take_facts(source, answer);
        summary_count_shader(device, answer);
        shader_release(answer);
    }
    if (!is_known)
        remember_source(device, source);
    source->needs_code |=
        source->has_variants || is_wanted_by_a_feature(device, source->digest.low);
    return true;
}

static Source *acquire(Device *device, Digest digest, Code code) {
    Source *source = source_find(device, digest);
    if (source)
        return source;
    source = source_create(digest);
    if (!source)
        return NULL;
    if (take_in(device, source, code))
        return source_publish(device, source);
    source_release(device, source);
    return NULL;
}

Source *source_acquire(Device *device, Code code) {
    return code.words && code.size ? acquire(device, digest_of(code.words, code.size), code) : NULL;
}

Source *source_acquire_known(Device *device, Digest digest) {
    return acquire(device, digest, (Code){0});
}
