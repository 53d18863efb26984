#include "layer/rewrite/remembered.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each value is an array, and then one of these. They are the same in 32-bit and 64-bit programs.
 */
typedef struct SourceTail {
    char source_file[SOURCE_FILE_SIZE];
    uint32_t instructions, entry_point_count;
    uint8_t writes_depth, has_free_floats, has_variants, padding;
} SourceTail;

typedef struct RewriteTail {
    uint64_t fired_passes;
    uint32_t instructions_before, instructions_after;
    uint8_t has_words, worth, is_baked, has_free_floats, padding[4];
} RewriteTail;

typedef struct StoredConstant {
    uint64_t default_bits;
    uint32_t id;
    uint16_t kind, width;
} StoredConstant;

static const char *variable_that_turns_caches_off(void) {
    static const struct {
        const char *name, *values;
    } switches[] = {{"MESA_SHADER_CACHE_DISABLE", "1,true,t,yes,y"},
                    {"MESA_GLSL_CACHE_DISABLE", "1,true,t,yes,y"},
                    {"__GL_SHADER_DISK_CACHE", "0"},
                    {"AMD_VK_USE_PIPELINE_CACHE", "0,false"}};
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        const char *value = os_environment(switches[i].name);
        for (Text list = text_of(switches[i].values); value && list.length > 0;)
            if (text_equals(text_take(&list, ","), value))
                return switches[i].name;
    }
    return NULL;
}

Store *remembered_open(const Instance *instance) {
    const char *variable = variable_that_turns_caches_off();
    if (variable)
        log_line(&instance->log, LOG_SUMMARY, "not remembering rewrites: %s is set", variable);
    if (variable || settings_is(&instance->settings, SETTING_CACHE_DIR, "off"))
        return NULL;
    const char *given = settings_path(&instance->settings, SETTING_CACHE_DIR);
    char *folder = given ? os_format("%s", given) : os_user_cache_path(SETTINGS_CACHE_FOLDER);
    Store *store = folder ? store_open(folder, STORE_RING_BYTES) : NULL;
    if (!store && given)
        log_warning(&instance->log, "cannot use cache_dir %s: %s", given, os_error_text(errno));
    else if (!store)
        log_line(&instance->log, LOG_SUMMARY, "not remembering rewrites: %s: %s",
                 folder ? folder : "the cache folder", os_error_text(errno));
    free(folder);
    return store;
}

/* Returns the array before the tail. */
static OsBytes get_with_tail(const Device *device, Digest key, void *tail, size_t tail_size) {
    OsBytes value = store_get(rewriter_of(device)->store, key);
    if (value.size < tail_size) {
        free(value.data);
        return (OsBytes){0};
    }
    value.size -= tail_size;
    memcpy(tail, value.data + value.size, tail_size);
    return value;
}

static Digest key_of_source(const Device *device, const Source *source) {
    return digest_with(rewriter_of(device)->context, &source->digest, sizeof source->digest);
}

bool recall_source(const Device *device, Source *source) {
    SourceTail tail;
    OsBytes value = get_with_tail(device, key_of_source(device, source), &tail, sizeof tail);
    const StoredConstant *stored = (const void *)value.data;
    size_t count = value.size / sizeof *stored;
    HoneSpecConstant *constants = stored ? calloc(count + 1, sizeof *constants) : NULL;
    for (size_t i = 0; constants && i < count; i++)
        constants[i] = (HoneSpecConstant){stored[i].id, stored[i].kind, stored[i].width,
                                          stored[i].default_bits};
    free(value.data);
    if (!constants)
        return false;
    source->interface =
        (HoneInterface){constants, count, tail.entry_point_count, tail.writes_depth};
    source->has_variants = tail.has_variants;
    Shader *original = source->original;
    original->instructions_before = original->instructions_after = tail.instructions;
    original->has_free_floats = tail.has_free_floats;
    snprintf(original->source_file, sizeof original->source_file, "%.*s", SOURCE_FILE_SIZE - 1,
             tail.source_file);
    return true;
}

void remember_source(const Device *device, const Source *source) {
    const HoneInterface *interface = &source->interface;
    SourceTail tail = {.instructions = source->original->instructions_before,
                       .entry_point_count = (uint32_t)interface->entry_point_count,
                       .writes_depth = interface->writes_depth,
                       .has_variants = source->has_variants,
                       .has_free_floats = source->original->has_free_floats};
    memcpy(tail.source_file, source->original->source_file, sizeof tail.source_file);
    size_t count = interface->spec_constant_count;
    StoredConstant *stored = rewriter_of(device)->store ? calloc(count + 1, sizeof *stored) : NULL;
    if (!stored)
        return;
    for (size_t i = 0; i < count; i++) {
        const HoneSpecConstant *it = &interface->spec_constants[i];
        stored[i] =
            (StoredConstant){it->default_bits, it->id, (uint16_t)it->kind, (uint16_t)it->width};
    }
    store_put(rewriter_of(device)->store, key_of_source(device, source), stored,
              count * sizeof *stored, &tail, sizeof tail);
    free(stored);
}

Shader *recall_rewrite(const Device *device, const Source *source, Digest key, HoneOutput *output) {
    RewriteTail tail;
    OsBytes value = get_with_tail(device, key, &tail, sizeof tail);
    if (!value.data)
        return NULL;
    *output = (HoneOutput){0};
    if (!tail.has_words) {
        snprintf(output->reason, sizeof output->reason, "%.*s", (int)value.size, value.data);
        free(value.data);
        value = (OsBytes){0};
    }
    Shader *shader =
        shader_derive(source->original, value.data ? SHADER_REWRITTEN : SHADER_UNCHANGED,
                      (void *)value.data, value.size);
    if (!shader)
        return NULL;
    shader->instructions_before = tail.instructions_before;
    shader->instructions_after = tail.instructions_after;
    shader->fired_passes = tail.fired_passes;
    shader->worth = tail.worth;
    shader->is_baked = tail.is_baked;
    shader->has_free_floats = tail.has_free_floats;
    shader->is_remembered = true;
    return shader;
}

void remember_rewrite(const Device *device, Digest key, const Shader *shader, const char *reason) {
    RewriteTail tail = {.fired_passes = shader->fired_passes,
                        .instructions_before = shader->instructions_before,
                        .instructions_after = shader->instructions_after,
                        .has_words = shader->words != NULL,
                        .worth = (uint8_t)shader->worth,
                        .is_baked = shader->is_baked,
                        .has_free_floats = shader->has_free_floats};
    Code body = shader->words ? shader_code(shader) : (Code){reason, strlen(reason)};
    store_put(rewriter_of(device)->store, key, body.words, body.size, &tail, sizeof tail);
}

/* An identifier means the same under any settings, but only to one driver. */
static Digest key_of_identifier(const Device *device, const uint8_t *identifier, size_t size) {
    const uint32_t driver[] = {device->properties.vendorID, device->properties.deviceID};
    return digest_with(digest_of(driver, sizeof driver), identifier, size);
}

bool recall_identifier(const Device *device, const uint8_t *identifier, size_t size,
                       Digest *source) {
    OsBytes value =
        get_with_tail(device, key_of_identifier(device, identifier, size), source, sizeof *source);
    bool is_known = value.data;
    free(value.data);
    return is_known;
}

void remember_identifier(const Device *device, const uint8_t *identifier, size_t size,
                         Digest source) {
    Digest known;
    if (!recall_identifier(device, identifier, size, &known) ||
        memcmp(&known, &source, sizeof known) != 0)
        store_put(rewriter_of(device)->store, key_of_identifier(device, identifier, size), NULL, 0,
                  &source, sizeof source);
}
