/* Reads a file that should hold SPIR-V, and says what it holds instead. */
#ifndef HONE_CLI_MODULES_SPIRV_FILE_H
#define HONE_CLI_MODULES_SPIRV_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct SpirvFile {
    uint32_t *words; /* in the host's byte order; free() them */
    size_t word_count;
    bool swapped; /* the file has the other byte order */
} SpirvFile;

/* Returns NULL; or what is wrong, with `file` empty. */
const char *spirv_file_read(const char *path, SpirvFile *file);

void swap_byte_order(uint32_t *words, size_t count);

#endif
