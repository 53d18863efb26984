/* What SPIR-V's grammar says about each opcode. generate_grammar.py writes the tables. */
#ifndef HONE_GRAMMAR_H
#define HONE_GRAMMAR_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

/* Numbers that the oldest supported headers lack. */
enum {
    OP_CONSTANT_REPLICATE = 4461,
    OP_SPEC_CONSTANT_REPLICATE = 4462,
    OP_CONSTRUCT_REPLICATE = 4463,
    OP_TYPE_UNTYPED_POINTER = 4417,
    OP_UNTYPED_VARIABLE = 4418,
    OP_FMA = 4427,
    OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    CAPABILITY_REPLICATED_COMPOSITES = 6024,
    CAPABILITY_FLOAT_CONTROLS_2 = 6029,
};

enum {
    SPIRV_1_4 = 0x10400
};

/* In the order of a module's layout. */
typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_CODE,
} Section;

enum {
    TRAIT_HAS_TYPE = 1 << 0,
    TRAIT_HAS_RESULT = 1 << 1,
    TRAIT_TYPE = 1 << 2,
    TRAIT_TERMINATOR = 1 << 3,
    TRAIT_REMOVABLE = 1 << 4,   /* may go if nothing uses its result */
    TRAIT_PURE = 1 << 5,        /* also: the result depends on the operands alone */
    TRAIT_TOTAL = 1 << 6,       /* also: cheap, and harmless whatever the operands are */
    TRAIT_LANEWISE = 1 << 7,    /* each result lane depends on that lane of each operand */
    TRAIT_COMMUTATIVE = 1 << 8, /* bit for bit, which rules floats out: NaN payloads differ */
    TRAIT_ORDINARY = 1 << 9,    /* belongs in a block, anywhere between its phis and its ending */
};

/* A pattern has a letter per operand: i an id, l a literal word, s a string, and a capital for an
 * enumerant that brings parameters. ? makes the next letter optional; * repeats all that follows.
 * Operands exclude the result and its type. */
typedef struct OpcodeInfo {
    const char *name; /* NULL for an unknown opcode */
    const char *pattern;
    /* With an operand count in this range, id_mask tells the ids without the pattern. */
    uint32_t id_mask;
    uint16_t fewest_plain, most_plain;
    uint16_t traits;
    uint8_t section;
    uint8_t head_words; /* before the operands */
    bool is_reviewed;   /* it comes with a capability or extension of reviewed.txt */
} OpcodeInfo;

/* Sorted by letter, then value. */
typedef struct Enumerant {
    char letter;
    bool is_mask_bit;
    uint32_t value;
    const char *pattern;
} Enumerant;

/* Sorted by value. */
typedef struct Capability {
    uint32_t value;
    bool is_reviewed;
    const char *name;
} Capability;

/* opcode_infos, by opcode_slots up to opcode_limit; enumerants and capabilities, with their counts;
 * and reviewed_extensions, which ends in NULL. */
#include "grammar_tables.h"

static inline const OpcodeInfo *opcode_info(uint32_t opcode) {
    return &opcode_infos[opcode < opcode_limit ? opcode_slots[opcode] : 0];
}

/* Families of opcodes, which the specification numbers in runs. */

static inline bool is_integer_division(uint32_t op) {
    return op >= SpvOpUDiv && op <= SpvOpSMod && op != SpvOpFDiv;
}

static inline bool is_integer_comparison(uint32_t op) {
    return op >= SpvOpIEqual && op <= SpvOpSLessThanEqual;
}

static inline bool is_float_comparison(uint32_t op) {
    return op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual;
}

static inline bool is_shift_or_bitwise(uint32_t op) {
    return op >= SpvOpShiftRightLogical && op <= SpvOpBitwiseAnd;
}

static inline bool is_scalar_spec_constant(uint32_t op) {
    return op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant;
}

#endif
