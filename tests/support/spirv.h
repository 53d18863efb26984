/* SPIR-V modules in memory, and SPIRV-Tools' view of them. */
#ifndef TESTS_SUPPORT_SPIRV_H
#define TESTS_SUPPORT_SPIRV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPIRV_HEADER_WORDS 5

/* Places in the header. */
enum {
    VERSION_WORD = 1,
    BOUND_WORD = 3
};

typedef struct Spirv {
    uint32_t *words; /* NULL when a function failed to make a module */
    size_t count;
} Spirv;

typedef struct Message {
    char text[1024];
} Message;

/* Each step down drops some of the validator's rules. */
typedef enum Validity {
    VALID_FOR_VULKAN, /* with every optional block layout allowed */
    VALID_BUT_FOR_LAYOUT,
    VALID_OUTSIDE_VULKAN,
    PARSABLE,
    UNPARSABLE
} Validity;

void set_message(Message *message, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

Spirv spirv_copy(const uint32_t *words, size_t count);
Spirv spirv_read(const char *path);
void spirv_write(const char *path, Spirv module);
void spirv_free(Spirv *module);
bool spirv_equal(Spirv a, Spirv b);

/* Assembles SPIR-V 1.`minor`. */
Spirv spirv_assemble(const char *text, unsigned minor, Message *error);

/* One instruction a line, with ids named after OpName or their type and value. NULL if the module
 * cannot be parsed. The caller frees the result. */
char *spirv_disassemble(Spirv module);

/* Whether the installed SPIRV-Tools knows this capability. */
bool spirv_tools_know(const char *capability);

/* `error` gets the complaint that kept the module from the step above its result. */
Validity spirv_validity(Spirv module, Message *error);

/* Whether it is VALID_FOR_VULKAN, which is quicker to learn when it is not. */
bool spirv_is_valid(Spirv module);

/* Steps through a module: `for (const uint32_t *i = NULL; (i = spirv_next(module, i));)`. */
const uint32_t *spirv_next(Spirv module, const uint32_t *instruction);

static inline uint32_t spirv_opcode(const uint32_t *instruction) {
    return instruction[0] & 0xFFFF;
}

static inline uint32_t spirv_length(const uint32_t *instruction) {
    return instruction[0] >> 16;
}

/* The first instruction with this opcode. Ends the program if there is none. */
uint32_t *spirv_find(Spirv module, uint32_t opcode);

size_t spirv_count_opcode(Spirv module, uint32_t opcode);

/* From the first OpFunction on, without OpLine and OpNoLine. */
size_t spirv_count_instructions(Spirv module);

#endif
