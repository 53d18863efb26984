/* The optimizer's fuzz input: a plain module for the default options, or this and then a module. */
#ifndef TESTS_FUZZ_OPTIMIZE_INPUT_H
#define TESTS_FUZZ_OPTIMIZE_INPUT_H

#include <spirv/unified1/spirv.h>
#include <stdint.h>
#include <string.h>

#define FUZZ_SPEC_VALUES 8
#define FUZZ_PUSH_WORDS 8

typedef enum FuzzFlag {
    FUZZ_SPECIALIZE = 1,
    FUZZ_KEEP_ONLY_MAIN = 2,
    FUZZ_FIND_PUSH_WORDS = 4,
    FUZZ_GUARD = 8, /* on `push_words`, as push constants and as a uniform buffer */
    FUZZ_REPORT = 16,
    FUZZ_SAMPLING = 32
} FuzzFlag;

typedef struct FuzzOptions {
    uint8_t level, flags;
    uint8_t given_spec_values, baked_push_words; /* a bit for each */
    uint32_t unused;
    uint64_t enabled_passes, disabled_passes;
    uint64_t spec_values[FUZZ_SPEC_VALUES]; /* by id */
    uint32_t push_words[FUZZ_PUSH_WORDS];
} FuzzOptions;

static inline size_t module_offset(const uint8_t *data, size_t size) {
    return size < sizeof(FuzzOptions) || memcmp(data, &SpvMagicNumber, sizeof SpvMagicNumber) == 0
               ? 0
               : sizeof(FuzzOptions);
}

#endif
