/* Random shaders in GLSL whose result is fully defined, and what they expect to be given.
 *
 * Every variable is initialized, index in range, shift count below the width, divisor safe and
 * loop short. Floats stay multiples of 1/16 within 128, where sums and products are exact, so
 * fusing them changes nothing. Arithmetic that rounds is `precise`, and is observed at once.
 *
 * A shader in assembly may also read unset variables, which the tester then gives a value. */
#ifndef TESTS_DIFFERENTIAL_SHADER_H
#define TESTS_DIFFERENTIAL_SHADER_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Kind {
    BOOL,
    FLOAT,
    INT8,
    UINT8,
    INT16,
    UINT16,
    INT32,
    UINT32,
    INT64,
    UINT64,
    KIND_COUNT
} Kind;

/* A shader has a few of these, so that it stays small and its statements meet each other. */
typedef enum Topic {
    GENERAL,
    DESCRIPTORS,
    SUBGROUPS,
    CHECKED_LOOPS,
    NESTS,
    RANGES,
    ZEROING,
    PICTURES,
    ASSEMBLY, /* in place of GLSL, and so of the other topics */
    TOPIC_COUNT
} Topic;

/* The bindings of set 0. Those in the plural are arrays of DESCRIPTOR_COUNT. */
typedef enum Binding {
    INPUT_BUFFER,
    OUTPUT_BUFFER,
    NUMBER_BLOCK,
    UNIFORM_BLOCKS,
    STORAGE_BLOCKS,
    COMBINED_IMAGES,
    SAMPLED_IMAGES,
    SAMPLER,
    STORAGE_IMAGE,
    BINDING_COUNT
} Binding;

enum {
    MAX_STAGES = 2,
    INVOCATIONS = 64,
    ROW_WORDS = 4, /* of the input and of every image, which have a row for each invocation */
    PUSH_WORDS = 4,
    NUMBER_COUNT = 64,
    DESCRIPTOR_COUNT = 4,
    PICTURE_SIDE = 16,
    PICTURE_VERTICES = 48,
    /* Specialization constant i has the scalar kind i, or is absent. This one follows them. */
    WORKGROUP_WIDTH_ID = KIND_COUNT,
    SPEC_COUNT
};

/* The upper word of a counter whose loop never ends on some input, which Hone must keep. */
#define NEEDED_COUNTER 0xFEEDC0DEu

typedef struct Recipe {
    unsigned size;       /* roughly the number of statements */
    unsigned topics;     /* a bit for each; if 0, the seed chooses */
    bool rounds_freely;  /* lets a driver's own reassociation show in the result */
    bool indexes_freely; /* the device takes any index into an array of any descriptors */
} Recipe;

typedef struct Shader {
    unsigned stage_count; /* a compute shader, or a vertex and a fragment shader */
    const char *file_names[MAX_STAGES];
    char *sources[MAX_STAGES]; /* the caller frees them */
    unsigned topics, workgroups;
    unsigned assembly_minor; /* the source is assembly for SPIR-V 1.this; 0 for GLSL */
    uint64_t spec_values[SPEC_COUNT];
    uint32_t spec_sizes[SPEC_COUNT]; /* in bytes; 0 where the pipeline gives no value */
    uint32_t push_words[PUSH_WORDS], numbers[NUMBER_COUNT];
} Shader;

Shader generate_shader(uint64_t seed, Recipe recipe);

/* What the input buffer holds for every shader: noise, and every pair of extreme values. */
uint32_t input_word(unsigned row, unsigned column);

#endif
