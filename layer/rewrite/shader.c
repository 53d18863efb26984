#include "layer/rewrite/shader.h"

#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

Shader *shader_derive(const Shader *parent, ShaderOutcome outcome, uint32_t *words, size_t size) {
    Shader *shader = malloc(sizeof *shader);
    if (!shader) {
        free(words);
        return NULL;
    }
    *shader = (Shader){
        .references = 1,
        .hash = parent->hash,
        .outcome = outcome,
        .words = words,
        .size = size,
        .instructions_before = parent->instructions_before,
        .instructions_after = parent->instructions_after,
        .fired_passes = parent->fired_passes,
        .is_baked = parent->is_baked,
    };
    memcpy(shader->name, parent->name, sizeof shader->name);
    memcpy(shader->source_file, parent->source_file, sizeof shader->source_file);
    return shader;
}

Shader *shader_optimize(const Shader *parent, Code code, const HoneOptions *options,
                        HoneOutput *output) {
    if (code.size % sizeof(uint32_t) != 0) {
        *output = (HoneOutput){.reason = "not SPIR-V: its size is not a multiple of 4"};
        return shader_derive(parent, SHADER_UNCHANGED, NULL, 0);
    }
    HoneOutput owned;
    HoneResult result = hone_optimize(code.words, code.size / sizeof(uint32_t), options, &owned);
    *output = owned;
    output->words = NULL;
    size_t size = result == HONE_ERROR_OUT_OF_MEMORY ? 0 : owned.word_count * sizeof *owned.words;
    uint32_t *words = size ? malloc(size) : NULL;
    if (words)
        memcpy(words, owned.words, size);
    hone_output_free(&owned);
    if (result == HONE_ERROR_OUT_OF_MEMORY || (size && !words))
        return NULL;

    Shader *shader =
        shader_derive(parent, words ? SHADER_REWRITTEN : SHADER_UNCHANGED, words, size);
    if (!shader)
        return NULL;
    if (!parent->words)
        shader->instructions_before = output->instructions_before;
    shader->instructions_after = output->instructions_after;
    shader->fired_passes |= output->fired_passes;
    shader->worth = (Worth)output->worth;
    shader->is_baked |= words && options->specialize;
    shader->has_free_floats = output->has_free_floats;
    return shader;
}

Shader *shader_retain(Shader *shader) {
    shader->references++;
    return shader;
}

void shader_release(Shader *shader) {
    if (shader && --shader->references == 0) {
        free(shader->words);
        free(shader);
    }
}

const char *shader_outcome_name(ShaderOutcome outcome) {
    static const char *const names[] = {"rewritten", "unchanged", "skipped", "replaced"};
    return names[outcome];
}

void shader_dump(const Instance *instance, const char *name, Code code, const char *direction) {
    const char *folder = settings_path(&instance->settings, SETTING_DUMP_DIR);
    if (!folder)
        return;
    char *path = os_format("%s/%s.%s.spv", folder, name, direction);
    if (!path || !os_write_private_file(path, code.words, code.size))
        log_warning(&instance->log, "cannot write to dump_dir %s: %s", folder,
                    os_error_text(errno));
    free(path);
}

/* Drivers do not survive broken code, and a file may be half saved. */
static bool is_usable(const Log *log, const char *path, OsBytes bytes, uint32_t *instructions) {
    HoneOutput check = {.reason = "its size is not a multiple of 4"};
    HoneResult result = HONE_ERROR_MALFORMED;
    if (bytes.size % sizeof(uint32_t) == 0)
        result = hone_optimize((void *)bytes.data, bytes.size / sizeof(uint32_t),
                               &(HoneOptions){.level = HONE_LEVEL_OFF}, &check);
    if (result == HONE_ERROR_MALFORMED)
        log_warning(log, "%s is not used: %s", path, check.reason);
    *instructions = check.instructions_before;
    hone_output_free(&check);
    return result != HONE_ERROR_MALFORMED && result != HONE_ERROR_OUT_OF_MEMORY;
}

static Shader *read_replacement(const Log *log, const Shader *original, const char *path) {
    OsBytes bytes;
    if (!os_read_file(path, HONE_MAX_WORDS * sizeof(uint32_t), &bytes)) {
        if (errno != ENOENT && errno != ENOTDIR)
            log_warning(log, "cannot read %s: %s", path, os_error_text(errno));
        return NULL;
    }
    uint32_t instructions;
    if (!is_usable(log, path, bytes, &instructions)) {
        free(bytes.data);
        return NULL;
    }
    Shader *shader = shader_derive(original, SHADER_REPLACED, (void *)bytes.data, bytes.size);
    if (shader) {
        shader->instructions_after = instructions;
        shader->worth = WORTH_ASKED_FOR;
    }
    return shader;
}

Shader *shader_replacement(const Instance *instance, const Shader *original) {
    const char *folder = settings_path(&instance->settings, SETTING_REPLACE_DIR);
    char *path = folder ? os_format("%s/%s.spv", folder, original->name) : NULL;
    Shader *shader = path ? read_replacement(&instance->log, original, path) : NULL;
    if (shader)
        log_line(&instance->log, LOG_SHADERS, "shader %s replaced: %s", original->name, path);
    free(path);
    return shader;
}

void shader_log(const Instance *instance, const char *kind, const Shader *shader,
                const char *reason, uint64_t hone_ns, const char *details) {
    if (instance->log.level < LOG_SHADERS)
        return;
    const char *origin = shader->is_remembered ? "; remembered" : "";
    if (!shader->words) {
        log_line(&instance->log, LOG_SHADERS, "%s %s unchanged: %s%s%s", kind, shader->name, reason,
                 details, origin);
        return;
    }
    Line passes = {0};
    for (size_t i = 0; hone_pass(i); i++)
        if (shader->fired_passes >> i & 1)
            line_add(&passes, "%s%s", passes.length ? "," : "", hone_pass(i)->name);
    log_line(&instance->log, LOG_SHADERS,
             "%s %s rewritten: %" PRIu32 " -> %" PRIu32 " instructions, " LOG_MS ", passes %s%s%s",
             kind, shader->name, shader->instructions_before, shader->instructions_after,
             LOG_MS_ARGUMENTS(hone_ns), passes.length ? passes.text : "none", details, origin);
}
