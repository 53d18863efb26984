/* One seed's shaders, and the ways in which Hone or the generator can fail on them. */
#ifndef TESTS_DIFFERENTIAL_TRIAL_H
#define TESTS_DIFFERENTIAL_TRIAL_H

#include "rig.h"

#include <hone.h>

/* Stays at one address, in memory that outlives a worker's crash. */
typedef struct Trial {
    Rig *rig; /* NULL if nothing is to run */
    uint32_t seed;
    Shader shader;
    Spirv inputs[MAX_STAGES];
    HoneOptions options;
    HoneSpecValue spec_values[SPEC_COUNT];
    HoneGuard guards[2];
    HoneWordValue guarded_values[2][HONE_MAX_UNIFORM_WORDS];
    Words expected;
    const char *volatile activity; /* for naming a crash */
} Trial;

/* What Hone made of each stage. */
typedef struct Outputs {
    HoneOutput stages[MAX_STAGES];
} Outputs;

/* Compiles `shader`. Returns false, with nothing to free, if glslang's output is invalid. */
bool trial_compile(Trial *trial, Message *error);
/* Adds what the seed bakes to `options`, and runs the original. */
void trial_start(Trial *trial, bool may_bake_push_words);
void trial_free(Trial *trial);

/* Leaves `outputs` for the caller to free. */
bool hone_is_right(Trial *trial, HonePassSet disabled, Outputs *outputs, Message *error);
void outputs_free(Outputs *outputs);

/* A shader with undefined behaviour would tend to fail one of these. */
bool original_agrees(Trial *trial, Message *error);
bool spirv_opt_agrees(Trial *trial, Message *error);

#endif
