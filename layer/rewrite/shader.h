/* One piece of SPIR-V that a driver may be given, and how it came about. */
#ifndef HONE_LAYER_REWRITE_SHADER_H
#define HONE_LAYER_REWRITE_SHADER_H

#include "layer/base/instance.h"

typedef enum ShaderOutcome {
    SHADER_REWRITTEN,
    SHADER_UNCHANGED,
    SHADER_SKIPPED,
    SHADER_REPLACED,
    SHADER_OUTCOME_COUNT
} ShaderOutcome;

enum {
    SHADER_NAME_SIZE = 32,
    SOURCE_FILE_SIZE = 64
};

/* Counted by reference, and constant once it is shared. */
typedef struct Shader {
    atomic_uint references;
    char name[SHADER_NAME_SIZE];        /* HASH or HASH-VARIANT; then -tuned, if it is */
    uint64_t hash;                      /* of the application's bytes */
    char source_file[SOURCE_FILE_SIZE]; /* without its folder; may be empty */
    ShaderOutcome outcome;
    uint32_t *words; /* may be NULL if they are the application's and nothing needs them again */
    size_t size;     /* in bytes */

    uint32_t instructions_before; /* in the application's module; 0 if it could not be read */
    uint32_t instructions_after;
    HonePassSet fired_passes;
} Shader;

/* A copy of the application's code; or NULL. */
Shader *shader_copy(const void *code, size_t size, uint64_t hash);

/* Takes over `words`, which came from malloc. The rest starts as `parent`'s. NULL, with `words`
 * freed, if out of memory. */
Shader *shader_derive(const Shader *parent, ShaderOutcome outcome, uint32_t *words, size_t size);

/* Runs the optimizer. Unless memory ran out, which gives NULL, the result is a new shader; or
 * `input` again, with `output->reason` saying why. `output` needs no freeing. */
Shader *shader_optimize(Shader *input, const HoneOptions *options, HoneOutput *output);

static inline bool shader_may_be_rewritten(const Shader *shader) {
    return shader->words && shader->outcome != SHADER_SKIPPED && shader->outcome != SHADER_REPLACED;
}

Shader *shader_retain(Shader *shader);
void shader_release(Shader *shader); /* NULL is fine */

VkShaderModuleCreateInfo shader_module_info(const Shader *shader);

const char *shader_outcome_name(ShaderOutcome outcome);

/* Writes NAME.`direction`.spv, if `dump_dir` is set. */
void shader_dump(const Instance *instance, const Shader *shader, const char *direction);

/* What `replace_dir` holds for this shader; or NULL. Logs it. */
Shader *shader_replacement(const Instance *instance, const Shader *original);

/* Logs what the optimizer did: "KIND NAME rewritten: ...DETAILS", or why it did nothing. */
void shader_log(const Instance *instance, const char *kind, const char *name,
                const HoneOutput *output, uint64_t hone_ns, const char *details);

#endif
