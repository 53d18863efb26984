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

/* HoneWorth, and above it the user's word. */
typedef enum Worth {
    WORTH_NOTHING = HONE_WORTH_NOTHING,
    WORTH_COMPILES_SOONER = HONE_WORTH_COMPILES_SOONER,
    WORTH_RUNS_FASTER = HONE_WORTH_RUNS_FASTER,
    WORTH_ASKED_FOR
} Worth;

enum {
    SHADER_NAME_SIZE = 32,
    SOURCE_FILE_SIZE = 64
};

typedef struct Code {
    const void *words; /* NULL if the layer does not have them */
    size_t size;       /* in bytes */
} Code;

/* Counted by reference, and constant once it is shared. */
typedef struct Shader {
    atomic_uint references;
    char name[SHADER_NAME_SIZE];        /* HASH or HASH-VARIANT; then -tuned, if it is */
    uint64_t hash;                      /* of the application's bytes */
    char source_file[SOURCE_FILE_SIZE]; /* without its folder; may be empty */
    ShaderOutcome outcome;
    uint32_t *words; /* NULL if it stands for the application's own */
    size_t size;     /* in bytes */

    uint32_t instructions_before; /* in the application's module; 0 if it could not be read */
    uint32_t instructions_after;
    HonePassSet fired_passes;
    Worth worth;
    bool is_baked;        /* it needs no specialization values */
    bool has_free_floats; /* as HoneOutput says */
    bool is_remembered;   /* from an earlier launch */
} Shader;

/* Takes over `words`, which came from malloc or are NULL. The rest starts as `parent`'s. NULL, with
 * `words` freed, if out of memory. */
Shader *shader_derive(const Shader *parent, ShaderOutcome outcome, uint32_t *words, size_t size);

/* Runs the optimizer on `code`, which is `parent`'s. The result has no words if the optimizer gave
 * none, and `output->reason` then says why; it is NULL if memory ran out. `output` needs no
 * freeing. */
Shader *shader_optimize(const Shader *parent, Code code, const HoneOptions *options,
                        HoneOutput *output);

static inline Code shader_code(const Shader *shader) {
    return (Code){shader->words, shader->size};
}

static inline bool shader_is_in_place(const Shader *shader) {
    return !shader->is_baked && !(shader->fired_passes & ~hone_in_place_passes());
}

Shader *shader_retain(Shader *shader);
void shader_release(Shader *shader); /* NULL is fine */

const char *shader_outcome_name(ShaderOutcome outcome);

/* Writes `name`.`direction`.spv, if `dump_dir` is set. */
void shader_dump(const Instance *instance, const char *name, Code code, const char *direction);

/* What `replace_dir` holds for this shader; or NULL. Logs it. */
Shader *shader_replacement(const Instance *instance, const Shader *original);

/* Logs what the optimizer did: "KIND NAME rewritten: ...DETAILS", or the reason why it did not. */
void shader_log(const Instance *instance, const char *kind, const Shader *shader,
                const char *reason, uint64_t hone_ns, const char *details);

#endif
