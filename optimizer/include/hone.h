/* libhone: SPIR-V in, SPIR-V out.
 *
 * Every function may be called from any number of threads at once. Output depends on the input,
 * the options, the library's version and the SPIR-V headers that it was built with. */
#ifndef HONE_H
#define HONE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Past these, hone_optimize returns HONE_ERROR_LIMIT. The last two are SPIR-V's own limits. */
#define HONE_MAX_WORDS (16u << 20)
#define HONE_MAX_ID_BOUND 4194303u
#define HONE_MAX_NESTING 1023u

/* No output is larger. */
#define HONE_MAX_OUTPUT_WORDS(input_words) (3 * (size_t)(input_words) + 32000)

/* Push constants past this many 32-bit words are never reported or baked. */
#define HONE_MAX_PUSH_WORDS 64u

/* The bounds of a survey and of a module's guards, and the size in 32-bit words of a table in which
 * a shader counts its values. */
#define HONE_MAX_UNIFORM_WORDS 1024u
#define HONE_MAX_GUARDS 4u
#define HONE_REPORT_WORDS 8192u

/* In place of a descriptor set. */
#define HONE_PUSH_CONSTANTS UINT32_MAX

typedef enum HoneResult {
    HONE_SUCCESS = 0,           /* rewritten, or left alone because nothing was gained */
    HONE_ERROR_MALFORMED = 1,   /* not SPIR-V in the host's byte order, or broken */
    HONE_ERROR_UNSUPPORTED = 2, /* possibly valid, but uses something that Hone does not know */
    HONE_ERROR_LIMIT = 3,       /* past a HONE_MAX_ limit or the work budget */
    HONE_ERROR_OUT_OF_MEMORY = 4,
    HONE_ERROR_ARGUMENT = 5 /* the options do not fit the module */
} HoneResult;

typedef enum HoneLevel {
    HONE_LEVEL_SAFE = 0, /* results stay the same */
    HONE_LEVEL_OFF = 1,  /* only the passes named in `enabled_passes` */
    HONE_LEVEL_FAST = 2  /* float results may change */
} HoneLevel;

typedef enum HoneStage {
    HONE_STAGE_ANY = 0,
    HONE_STAGE_VERTEX,
    HONE_STAGE_TESSELLATION_CONTROL,
    HONE_STAGE_TESSELLATION_EVALUATION,
    HONE_STAGE_GEOMETRY,
    HONE_STAGE_FRAGMENT,
    HONE_STAGE_COMPUTE,
    HONE_STAGE_TASK,
    HONE_STAGE_MESH,
    HONE_STAGE_RAY_GENERATION,
    HONE_STAGE_INTERSECTION,
    HONE_STAGE_ANY_HIT,
    HONE_STAGE_CLOSEST_HIT,
    HONE_STAGE_MISS,
    HONE_STAGE_CALLABLE
} HoneStage;

/* What a driver gains from getting a rewrite in place of the input. */
typedef enum HoneWorth {
    HONE_WORTH_NOTHING = 0,     /* it would have done the same itself */
    HONE_WORTH_COMPILES_SOONER, /* much of the code was dead */
    HONE_WORTH_RUNS_FASTER /* WebGPU's checks, an array's copy or much of a loop's work is gone */
} HoneWorth;

/* Bit i stands for hone_pass(i). */
typedef uint64_t HonePassSet;

typedef struct HonePass {
    const char *name;
    const char *level; /* the lowest level that runs it, "safe" or "fast"; or "opt-in" */
    const char *description;
} HonePass;

typedef struct HoneSpecValue {
    uint32_t id;   /* the SpecId; one that the module lacks is ignored */
    uint64_t bits; /* the value's bit pattern in the low bits; for a boolean, nonzero is true */
} HoneSpecValue;

/* A 32-bit word of a uniform buffer or of the push constants. */
typedef struct HoneWordAddress {
    uint32_t set, binding;
    uint32_t offset; /* in bytes */
} HoneWordAddress;

enum {
    HONE_WORD_DECISIVE = 1,      /* behind a branch, loop bound, divisor or local array's index */
    HONE_WORD_SHAPES_FLOATS = 2, /* a driver that knows it may round differently */
    HONE_WORD_FLOAT = 4
};

typedef struct HoneUniformWord {
    HoneWordAddress address;
    uint32_t traits; /* HONE_WORD_ bits */
} HoneUniformWord;

/* The words that a guard may test at the level in use, in order of address. There are none unless
 * the module has one entry point, of a compute, vertex or fragment shader. A word of a buffer is
 * listed only if the shader is sure to read that far. */
typedef struct HoneSurvey {
    uint32_t word_count;
    uint32_t withheld_count; /* decisive words that are left out because they shape floats */
    HoneUniformWord words[HONE_MAX_UNIFORM_WORDS];
    uint32_t fast_count; /* decisive words and floats that only level fast folds at any value */
} HoneSurvey;

typedef struct HoneWordValue {
    HoneWordAddress address;
    uint32_t bits;
} HoneWordValue;

/* Values that some words are expected to hold together. */
typedef struct HoneGuard {
    const HoneWordValue *values;
    size_t value_count;
} HoneGuard;

/* All zeros means the defaults. */
typedef struct HoneOptions {
    HoneLevel level;
    HonePassSet enabled_passes;  /* on top of the level */
    HonePassSet disabled_passes; /* wins over `enabled_passes` */

    /* Bakes every specialization constant: to its value here, or else to its default. Giving
     * any value implies `specialize`. Of two values for one id, the last counts. */
    bool specialize;
    const HoneSpecValue *spec_values;
    size_t spec_value_count;

    /* If not NULL, every entry point but this one is dropped. */
    const char *entry_point;
    HoneStage stage;

    /* Functions that compute a position or a depth get only the in-place passes, unless it is
     * Invariant. A driver then gives it the same bits as it does in the input. */
    bool keeps_positions;
    /* A read past the end of a uniform buffer is harmless, so one may be moved out of a branch. */
    bool has_robust_buffers;
    /* The driver runs on the processor, and has no cheaper way to read what invocations share. */
    bool is_for_cpu;
    /* Fills in HoneOutput.worth and has_free_floats. */
    bool find_worth;
    /* Fills in HoneOutput.decisive_push_words and float_shaping_push_words. */
    bool find_decisive_push_words;
    /* Where bit i is set, integers read from bytes 4i to 4i+3 of the push constants are taken to
     * be push_words[i]. Floats are never baked. */
    uint64_t baked_push_words;
    const uint32_t *push_words;

    /* No later call will bake the specialization constants that this one leaves, so
     * nothing is held back for their sake. */
    bool is_final;

    /* The shader tests these in order, and runs a copy of its body that is folded for the first to
     * hold, or else the body itself. Words that the survey lacks are ignored, as are those that
     * shape floats at these values, and the pass "guard" fires if any is left. */
    const HoneGuard *guards;
    size_t guard_count;
    HoneSurvey *survey; /* filled in, unless NULL */
    /* If not 0, the device address of HONE_REPORT_WORDS zeros, aligned to their size, in which each
     * invocation counts the values of the survey's words. A slot is a count and then those values.
     * The device needs bufferDeviceAddress, and stores and atomics in the shader's stage. */
    uint64_t report_address;
    /* The same at far less cost, in place of `report_address`. About one invocation in 1,000
     * counts, or one vertex in 64. This is the address of 8 aligned bytes that hold the table's
     * address when the shader runs. While they hold 0, nothing is counted. */
    uint64_t sampling_address;
} HoneOptions;

typedef struct HoneOutput {
    uint32_t *words; /* NULL, with a count of 0, when the input is to be used as it is */
    size_t word_count;
    char reason[160]; /* why `words` is NULL, for a log; otherwise empty */

    /* Counted from the first OpFunction on, without OpLine and OpNoLine. Equal when the input is
     * to be used as it is, and 0 when it could not be read. */
    uint32_t instructions_before;
    uint32_t instructions_after;
    HonePassSet fired_passes;
    size_t peak_memory; /* bytes, the output included */

    HoneWorth worth;
    bool has_free_floats; /* the input has floats that a driver may regroup or fuse */

    /* Bit i: push-constant word i is an integer that is decisive, as HONE_WORD_DECISIVE says. */
    uint64_t decisive_push_words;
    /* Those of them that are not shown to leave floats alone. With one of these baked, a driver may
     * round differently. */
    uint64_t float_shaping_push_words;
} HoneOutput;

/* Optimizes a module. NULL options mean the defaults. `output` need not be initialized, and is
 * always filled in: after any result but HONE_SUCCESS it is empty and has a reason.
 *
 * The input need not be valid. Entry points keep their inputs and outputs, and a successful call
 * that was asked to specialize leaves no specialization constant that a pipeline could set. */
HoneResult hone_optimize(const uint32_t *words, size_t word_count, const HoneOptions *options,
                         HoneOutput *output);

/* Frees the words and empties `output`. NULL and an empty output are fine. */
void hone_output_free(HoneOutput *output);

typedef enum HoneScalarKind {
    HONE_SCALAR_BOOL,
    HONE_SCALAR_SIGNED,
    HONE_SCALAR_UNSIGNED,
    HONE_SCALAR_FLOAT
} HoneScalarKind;

typedef struct HoneSpecConstant {
    uint32_t id;
    HoneScalarKind kind;
    uint32_t width; /* in bits; 32 for a boolean, as in Vulkan */
    uint64_t default_bits;
} HoneSpecConstant;

/* What a pipeline can choose about a module. */
typedef struct HoneInterface {
    HoneSpecConstant *spec_constants; /* in the module's order */
    size_t spec_constant_count;
    size_t entry_point_count;
    bool writes_depth; /* some entry point has FragDepth */
} HoneInterface;

/* Reads only the module's declarations, so it costs far less than hone_optimize. `info`
 * need not be initialized, and is empty after a failure. */
HoneResult hone_inspect(const uint32_t *words, size_t word_count, HoneInterface *info);
void hone_interface_free(HoneInterface *info);

/* The name of the file that the module was compiled from, inside `words`; or NULL if its debug
 * information has none. */
const char *hone_source_file(const uint32_t *words, size_t word_count);

/* The pass with this number, or NULL past the last one. */
const HonePass *hone_pass(size_t index);

/* The set holding just this pass, or 0 if there is none of that name. */
HonePassSet hone_pass_named(const char *name);

/* The passes that leave float operations as they stand, and the opt-in ones but keep-rolled. With
 * only these, a driver has no occasion to round differently. */
HonePassSet hone_in_place_passes(void);

/* The passes that these options run. NULL options mean the defaults. */
HonePassSet hone_active_passes(const HoneOptions *options);

/* Applies a list such as "+replicate, -inline" to `options`. Items are separated by commas or
 * spaces, a name without a sign is enabled, letter case is ignored, and the last mention wins.
 * Returns NULL; or the first item that names no pass, inside `list`, with `options` unchanged. */
const char *hone_select_passes(HoneOptions *options, const char *list);

/* The library's version, such as "0.1.0". */
const char *hone_version(void);

#ifdef __cplusplus
}
#endif

#endif
