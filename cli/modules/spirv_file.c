#include "cli/modules/spirv_file.h"

#include "os/files.h"
#include "toolkit/support.h"

#include <errno.h>
#include <hone.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAGIC = 0x07230203,
    SWAPPED_MAGIC = 0x03022307,
    HEADER_WORDS = 5
};

void swap_byte_order(uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = words[i];
        words[i] = word >> 24 | (word >> 8 & 0xff00) | (word & 0xff00) << 8 | word << 24;
    }
}

static const char *describe_other_content(const OsBytes *bytes) {
    if (bytes->size == 0)
        return "the file is empty";
    if (strlen(bytes->data) == bytes->size) {
        if (strstr(bytes->data, "OpCapability") || strstr(bytes->data, "; SPIR-V"))
            return "this is SPIR-V assembly text, not a binary; assemble it with spirv-as";
        if (strstr(bytes->data, "#version") || strstr(bytes->data, "void main"))
            return "this is GLSL source, not SPIR-V; compile it with glslangValidator -V";
    }
    return "not SPIR-V: the file does not start with the magic number 0x07230203";
}

/* A file cut between two instructions is left to the optimizer's reader. */
static const char *find_truncation(const SpirvFile *file, size_t size) {
    if (file->word_count < HEADER_WORDS)
        return text("truncated: %zu bytes are less than SPIR-V's header", size);
    if (size % sizeof(uint32_t))
        return text("truncated: %zu bytes are not a whole number of words", size);
    if (file->word_count == HEADER_WORDS)
        return "truncated: nothing follows the header";
    for (size_t at = HEADER_WORDS; at < file->word_count && file->words[at] >> 16;) {
        size_t next = at + (file->words[at] >> 16);
        if (next > file->word_count)
            return text("truncated: the instruction at word %zu runs past the file's end", at);
        at = next;
    }
    return NULL;
}

const char *spirv_file_read(const char *path, SpirvFile *file) {
    const size_t max_size = HONE_MAX_WORDS * sizeof(uint32_t);
    *file = (SpirvFile){0};
    OsBytes bytes;
    if (!os_read_file(path, max_size, &bytes))
        return errno == EFBIG ? text("larger than the limit of %zu MiB", max_size >> 20)
                              : os_error_text(errno);

    SpirvFile read = {(uint32_t *)bytes.data, bytes.size / sizeof(uint32_t), false};
    read.swapped = read.word_count && read.words[0] == SWAPPED_MAGIC;
    if (read.swapped)
        swap_byte_order(read.words, read.word_count);
    const char *fault = read.word_count && read.words[0] == MAGIC
                            ? find_truncation(&read, bytes.size)
                            : describe_other_content(&bytes);
    if (fault)
        free(bytes.data);
    else
        *file = read;
    return fault;
}
