#include "analysis/float_operations.h"

#include "analysis/arithmetic.h"
#include "core/annotations.h"
#include "core/calls.h"

enum {
    MAX_FLOAT_TYPE_DEPTH = 8,
    MAX_PART_STEPS = 4,
    MAX_ACCUMULATOR_VALUES = 32,
    FLOAT_EXPONENT = 0x7F800000
};

static bool may_hold_floats(Module *m, Id type, uint32_t depth) {
    uint32_t op = opcode(m, type), kind = shape_of_type(m, type).kind;
    if (op != SpvOpTypeStruct && op != SpvOpTypeArray)
        return type && kind != KIND_INT && kind != KIND_BOOL && op != SpvOpTypeVoid &&
               op != SpvOpTypePointer && op != OP_TYPE_UNTYPED_POINTER &&
               !has_flag(m, type, FLAG_HANDLE);
    uint32_t parts = op == SpvOpTypeStruct ? operand_count(m, type) : 1;
    spend(m, parts);
    for (uint32_t i = 0; i < parts; i++)
        if (!depth || may_hold_floats(m, operand(m, type, i), depth - 1))
            return true;
    return false;
}

static bool only_moves_bits(uint32_t op) {
    return op == SpvOpPhi || op == SpvOpSelect || op == SpvOpUndef || op == SpvOpBitcast ||
           op == SpvOpVariable || op == SpvOpLoad || op == SpvOpStore || op == SpvOpCopyLogical ||
           (op >= SpvOpVectorExtractDynamic && op <= SpvOpTranspose) || op == SpvOpImageFetch ||
           op == SpvOpImageRead || op == SpvOpImageWrite;
}

bool is_float_operation(Module *m, Id inst) {
    if (only_moves_bits(opcode(m, inst)))
        return false;
    for_each_id_operand (m, i, inst)
        if (may_hold_floats(m, type_of(m, operand(m, inst, i)), MAX_FLOAT_TYPE_DEPTH))
            return true;
    return may_hold_floats(m, type_of(m, inst), MAX_FLOAT_TYPE_DEPTH);
}

static uint64_t regions_behind(Module *m, Id pointer) {
    uint32_t storage = storage_class(m, pointer);
    if (storage == NONE || is_immutable(m, pointer))
        return 0;
    Id base = base_of(m, pointer);
    uint32_t region = is_own_memory(m, pointer) ? REGION_OWN : REGION_OTHER;
    if (storage == SpvStorageClassPhysicalStorageBuffer) {
        region = REGION_ADDRESSED;
    } else if (opcode(m, base) != SpvOpVariable) {
        return UINT64_MAX;
    } else if (is_buffer_storage(storage)) {
        uint32_t set = literal(m, find_decoration(m, base, SpvDecorationDescriptorSet), 2);
        uint32_t binding = literal(m, find_decoration(m, base, SpvDecorationBinding), 2);
        region = (16 * set + binding) % BUFFER_REGIONS;
    }
    return (uint64_t)1 << region;
}

uint64_t regions_accessed(Module *m, Id inst) {
    uint64_t regions = 0;
    if (!has_trait(m, inst, TRAIT_PURE))
        for_each_id_operand (m, i, inst)
            regions |= regions_behind(m, operand(m, inst, i));
    return regions;
}

static void add_access(Module *m, Regions *regions, Id inst) {
    uint64_t accessed = regions_accessed(m, inst);
    if (opcode(m, inst) != SpvOpLoad)
        regions->written |= accessed;
    if (accessed == UINT64_MAX)
        regions->has_stray_pointer = true;
    else
        for (uint32_t region = 0; region < REGION_COUNT && accessed >> region; region++)
            if (accessed >> region & 1)
                push(m, &regions->accesses[region], inst);
}

void find_regions(Module *m, Regions *regions) {
    *regions = (Regions){0};
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                add_access(m, regions, inst);
}

/* The region of a foreign load that a value is, or is a part of; or 0. */
static uint64_t foreign_region(Module *m, const Regions *regions, Id value) {
    for (int steps = 0; steps < MAX_PART_STEPS; steps++)
        if (opcode(m, value) == SpvOpBitcast || opcode(m, value) == SpvOpCompositeExtract)
            value = operand(m, value, 0);
    uint32_t storage =
        opcode(m, value) == SpvOpLoad ? storage_class(m, operand(m, value, 0)) : NONE;
    if (storage == SpvStorageClassInput)
        return (uint64_t)1 << REGION_INPUT;
    if (!is_buffer_storage(storage))
        return 0;
    uint64_t region = regions_accessed(m, value);
    return region & regions->written || region == UINT64_MAX ? 0 : region;
}

bool is_foreign_load(Module *m, const Regions *regions, Id value) {
    return foreign_region(m, regions, value);
}

/* a[i] + b[j], or a[i] * 0.3. A comparison is not: with a select, it can become a minimum. */
static bool is_isolated(Module *m, const Regions *regions, Id inst) {
    if (!(has_trait(m, inst, TRAIT_PURE) || glsl_function(m, inst)) ||
        shape_of(m, inst).kind == KIND_BOOL)
        return false;
    uint64_t seen = 0;
    for_each_id_operand (m, i, inst) {
        Id value = operand(m, inst, i);
        uint64_t region = foreign_region(m, regions, value);
        if (region ? seen & region : value != m->glsl && !is_constant(m, value))
            return false;
        seen |= region;
    }
    return seen;
}

static bool is_finite_constant(const Module *m, Id value) {
    Lanes lanes;
    if (!read_lanes(m, value, &lanes) || lanes.shape.width != 32)
        return false;
    for (uint32_t i = 0; i < lanes.shape.lanes; i++)
        if ((lanes.bits[i] & FLOAT_EXPONENT) == FLOAT_EXPONENT)
            return false;
    return true;
}

/* For `code` of a foreign load and another value, that value; or 0. */
static Id accumulated_into(Module *m, const Regions *regions, Id inst, uint32_t code) {
    if (code_of(m, inst) != code)
        return 0;
    Id a = operand(m, inst, 2), b = operand(m, inst, 3);
    if (is_foreign_load(m, regions, a))
        return b;
    return is_foreign_load(m, regions, b) ? a : 0;
}

/* top = max(top, a[i]), starting from a finite constant. Nothing rounds, and however many of the
 * loads become one, a maximum is left to flush a denormal or to drop a NaN. */
static bool is_running_extreme(Module *m, const Regions *regions, Id inst) {
    uint32_t code = code_of(m, inst);
    if (code != GLSL(FMin) && code != GLSL(FMax) && code != GLSL(NMin) && code != GLSL(NMax))
        return false;
    Id values[MAX_ACCUMULATOR_VALUES] = {inst};
    uint32_t count = 1;
    for (uint32_t at = 0; at < count; at++) {
        Id value = values[at];
        bool is_phi = opcode(m, value) == SpvOpPhi;
        for (uint32_t i = 0; i < (is_phi ? operand_count(m, value) : 1); i += 2) {
            Id source = is_phi ? operand(m, value, i) : accumulated_into(m, regions, value, code);
            uint32_t found = 0;
            while (found < count && values[found] != source)
                found++;
            spend(m, 1 + found);
            if (found < count || is_finite_constant(m, source))
                continue;
            if (!source || count == MAX_ACCUMULATOR_VALUES)
                return false;
            values[count++] = source;
        }
    }
    return true;
}

bool has_settled_operands(Module *m, const Regions *regions, Id inst) {
    return is_isolated(m, regions, inst) || is_running_extreme(m, regions, inst);
}
