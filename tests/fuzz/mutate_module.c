/* Mutates whole operands and instructions. Byte mutations alone seldom get past the reader. */
#include "fuzz.h"
#include "optimize_input.h"

#include "support/files.h"
#include "support/spirv.h"

#include <stdlib.h>

typedef struct Mutation {
    Spirv module;
    size_t capacity;
    unsigned seed;
} Mutation;

static size_t below(Mutation *m, size_t limit) {
    return (size_t)rand_r(&m->seed) % limit;
}

/* A random instruction; if `like` is given, one of its length. NULL if there is none. */
static uint32_t *pick(Mutation *m, const uint32_t *like, bool same_opcode) {
    const uint32_t *chosen = NULL;
    size_t seen = 0;
    for (const uint32_t *i = NULL; (i = spirv_next(m->module, i));)
        if ((!like || (same_opcode ? *i == *like : spirv_length(i) == spirv_length(like))) &&
            below(m, ++seen) == 0)
            chosen = i;
    return chosen ? m->module.words + (chosen - m->module.words) : NULL;
}

static size_t bytes_from(const Mutation *m, const uint32_t *word) {
    return (size_t)(m->module.words + m->module.count - word) * sizeof *word;
}

static void delete_instruction(Mutation *m, uint32_t *instruction) {
    uint32_t length = spirv_length(instruction);
    memmove(instruction, instruction + length, bytes_from(m, instruction + length));
    m->module.count -= length;
}

static void insert_copy(Mutation *m, uint32_t *place) {
    const uint32_t *source = pick(m, NULL, false);
    uint32_t length = spirv_length(source);
    if (m->module.count + length > m->capacity)
        return;
    memmove(place + length, place, bytes_from(m, place));
    memcpy(place, source < place ? source : source + length, length * sizeof *place);
    m->module.count += length;
}

static void resize(Mutation *m, uint32_t *instruction) {
    uint32_t length = spirv_length(instruction), *last = instruction + length - 1;
    if (length > 1 && below(m, 2)) {
        memmove(last, last + 1, bytes_from(m, last + 1));
        m->module.count--;
        *instruction -= 1u << SpvWordCountShift;
    } else if (m->module.count < m->capacity) {
        memmove(last + 1, last, bytes_from(m, last));
        m->module.count++;
        *instruction += 1u << SpvWordCountShift;
    }
}

static void mutate(Mutation *m, uint32_t *instruction) {
    static const uint32_t edges[] = {0,  1,      2,          31,         32,
                                     64, 0xFFFF, 0x7FFFFFFF, 0x80000000, UINT32_MAX};
    uint32_t length = spirv_length(instruction);
    /* Later operands more often: the first two tend to be the type and the result. */
    size_t operand = length - 1 - below(m, 1 + below(m, length));
    switch (below(m, 10)) {
    case 0:
        delete_instruction(m, instruction);
        break;
    case 1:
        insert_copy(m, instruction);
        break;
    case 2:
        resize(m, instruction);
        break;
    case 3:
        instruction[operand] = edges[below(m, COUNT_OF(edges))];
        break;
    case 4:
        instruction[operand] = (uint32_t)below(m, (size_t)m->module.words[BOUND_WORD] + 1);
        break;
    case 5:
        instruction[0] += (uint32_t)below(m, 9) - 4; /* kindred opcodes are neighbours */
        break;
    case 6:
        instruction[0] = *pick(m, instruction, false);
        break;
    default:
        instruction[operand] = pick(m, instruction, true)[operand];
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    size_t offset = module_offset(data, size);
    if (size > max_size || seed % 16 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    if (offset && seed % 16 <= 2) {
        LLVMFuzzerMutate(data, offset, offset);
        return size;
    }
    Mutation m = {.module.count = (size - offset) / sizeof(uint32_t),
                  .capacity = (max_size - offset) / sizeof(uint32_t),
                  .seed = seed};
    m.module.words = allocate(m.capacity, sizeof(uint32_t));
    memcpy(m.module.words, data + offset, m.module.count * sizeof(uint32_t));
    uint32_t *instruction = pick(&m, NULL, false);
    if (instruction) {
        mutate(&m, instruction);
        size = offset + m.module.count * sizeof(uint32_t);
        memcpy(data + offset, m.module.words, size - offset);
    }
    spirv_free(&m.module);
    return instruction ? size : LLVMFuzzerMutate(data, size, max_size);
}
