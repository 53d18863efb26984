#include "poison.h"

#include "support/files.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POISON 0x5Bu /* positive in every width, and no bits that a float could not have */

typedef struct Poisoner {
    FILE *out;
    const uint32_t **declarations; /* types and constants, by id */
    uint32_t *poisons;             /* by the id of their type */
    uint32_t bound;
} Poisoner;

static void put(Poisoner *p, uint32_t opcode, const uint32_t *operands, size_t count) {
    fwrite(&(uint32_t){(uint32_t)(count + 1) << 16 | opcode}, sizeof(uint32_t), 1, p->out);
    fwrite(operands, sizeof *operands, count, p->out);
}

#define PUT(p, opcode, ...)                                                                        \
    put(p, opcode, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static uint32_t poison_of(Poisoner *p, uint32_t type);

static void declare_poison(Poisoner *p, uint32_t type_id, uint32_t id) {
    const uint32_t *type = p->declarations[type_id];
    uint32_t opcode = spirv_opcode(type);
    if (opcode == SpvOpTypeBool) {
        PUT(p, SpvOpConstantTrue, type_id, id);
    } else if (opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat) {
        uint32_t bits = opcode == SpvOpTypeFloat ? POISON * 0x01000000 : POISON;
        put(p, SpvOpConstant, (uint32_t[]){type_id, id, bits, bits}, type[2] == 64 ? 4 : 3);
    } else {
        uint32_t count = opcode == SpvOpTypeStruct  ? spirv_length(type) - 2
                         : opcode == SpvOpTypeArray ? p->declarations[type[3]][3]
                                                    : type[3];
        uint32_t *operands = allocate(2 + count, sizeof *operands);
        operands[0] = type_id;
        operands[1] = id;
        for (uint32_t i = 0; i < count; i++)
            operands[2 + i] = poison_of(p, type[opcode == SpvOpTypeStruct ? 2 + i : 2]);
        put(p, SpvOpConstantComposite, operands, 2 + count);
        free(operands);
    }
}

static uint32_t poison_of(Poisoner *p, uint32_t type) {
    if (!p->poisons[type]) {
        p->poisons[type] = p->bound++;
        declare_poison(p, type, p->poisons[type]);
    }
    return p->poisons[type];
}

static bool is_unset(const uint32_t *i, SpvStorageClass storage) {
    return spirv_opcode(i) == SpvOpVariable && spirv_length(i) == 4 && i[3] == storage;
}

static bool is_undefined_data(const Poisoner *p, const uint32_t *i) {
    return spirv_opcode(i) == SpvOpUndef && spirv_opcode(p->declarations[i[1]]) != SpvOpTypePointer;
}

/* Returns the constant for an instruction that leaves something undefined, or 0. */
static uint32_t poison_for(Poisoner *p, const uint32_t *i) {
    if (is_unset(i, SpvStorageClassFunction) || is_unset(i, SpvStorageClassPrivate) ||
        is_unset(i, SpvStorageClassWorkgroup))
        return poison_of(p, p->declarations[i[1]][3]);
    return is_undefined_data(p, i) ? poison_of(p, i[1]) : 0;
}

/* Workgroup memory takes no initializer but zero. The barrier's operands are ids. */
static void fill_workgroup_memory(Poisoner *p, Spirv module, const uint32_t *barrier) {
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));) {
        if (is_unset(i, SpvStorageClassWorkgroup)) {
            PUT(p, SpvOpStore, i[2], poison_for(p, i));
            put(p, SpvOpControlBarrier, barrier + 1, 3);
        }
    }
}

static void copy_instruction(Poisoner *p, const uint32_t *i, bool in_function) {
    if (is_undefined_data(p, i) && !in_function)
        declare_poison(p, i[1], i[2]);
    else if (is_undefined_data(p, i))
        PUT(p, SpvOpCopyObject, i[1], i[2], poison_for(p, i));
    else if (is_unset(i, SpvStorageClassFunction) || is_unset(i, SpvStorageClassPrivate))
        PUT(p, SpvOpVariable, i[1], i[2], i[3], poison_for(p, i));
    else
        put(p, spirv_opcode(i), i + 1, spirv_length(i) - 1);
}

/* The first instruction of the entry point that comes after all of its variables. */
static const uint32_t *start_of_main(Spirv module) {
    const uint32_t *entry = spirv_find(module, SpvOpEntryPoint);
    while (strcmp((const char *)&entry[3], "main") != 0)
        entry = spirv_next(module, entry);
    uint32_t main = entry[2];
    const uint32_t *i = spirv_find(module, SpvOpFunction), *start = NULL;
    while (spirv_opcode(i) != SpvOpFunction || i[2] != main)
        i = spirv_next(module, i);
    for (; spirv_opcode(i) != SpvOpFunctionEnd; i = spirv_next(module, i))
        if (spirv_opcode(i) == SpvOpVariable || (!start && spirv_opcode(i) == SpvOpLabel))
            start = spirv_next(module, i);
    return start;
}

Spirv poison_undefined_values(Spirv module) {
    char *bytes;
    size_t size;
    uint32_t bound = module.words[BOUND_WORD];
    Poisoner p = {open_memstream(&bytes, &size), allocate(bound, sizeof *p.declarations),
                  allocate(bound, sizeof *p.poisons), bound};
    const uint32_t *functions = spirv_find(module, SpvOpFunction), *start = start_of_main(module);
    fwrite(module.words, sizeof *module.words, SPIRV_HEADER_WORDS, p.out);
    for (const uint32_t *i = NULL; (i = spirv_next(module, i));) {
        if (spirv_opcode(i) >= SpvOpTypeVoid && spirv_opcode(i) <= SpvOpTypePointer)
            p.declarations[i[1]] = i;
        if (spirv_opcode(i) == SpvOpConstant)
            p.declarations[i[2]] = i;
        /* No constant can be declared once the functions have begun. */
        for (const uint32_t *user = NULL; i == functions && (user = spirv_next(module, user));)
            poison_for(&p, user);
        if (i == start && spirv_count_opcode(module, SpvOpControlBarrier))
            fill_workgroup_memory(&p, module, spirv_find(module, SpvOpControlBarrier));
        copy_instruction(&p, i, i >= functions);
    }
    fclose(p.out);
    free(p.declarations);
    free(p.poisons);
    Spirv result = {(uint32_t *)(void *)bytes, size / sizeof(uint32_t)};
    result.words[BOUND_WORD] = p.bound;
    return result;
}
