#include "analysis/push_constants.h"

#include "analysis/calls.h"
#include "analysis/pointers.h"
#include "analysis/slice.h"
#include "core/annotations.h"

typedef struct Place {
    Id type;
    uint64_t offset;
} Place;

static bool enter_member(Module *m, Place *place, uint32_t index) {
    Id type = place->type;
    if (index >= member_count(m, type))
        return false;
    place->type = member_type(m, type, index);
    if (opcode(m, type) == SpvOpTypeVector) {
        place->offset += index * shape_of_type(m, type).width / 8;
        return true;
    }
    if (opcode(m, type) == SpvOpTypeStruct) {
        Id offset = find_member_decoration(m, type, index, SpvDecorationOffset);
        place->offset += literal(m, offset, 3);
        return offset;
    }
    Id stride = find_decoration(m, type, SpvDecorationArrayStride);
    place->offset += (uint64_t)index * literal(m, stride, 2);
    return stride;
}

/* The words that an integer load, or an extract from any load, reads; and its byte offset. */
static uint64_t words_read_by(Module *m, Id inst, uint32_t *offset) {
    bool is_extract = opcode(m, inst) == SpvOpCompositeExtract;
    Id load = is_extract ? operand(m, inst, 0) : inst;
    Shape shape = shape_of(m, inst);
    Path path;
    if (opcode(m, load) != SpvOpLoad || shape.kind != KIND_INT ||
        storage_class(m, operand(m, load, 0)) != SpvStorageClassPushConstant ||
        !trace_path(m, operand(m, load, 0), &path) || opcode(m, path.base) != SpvOpVariable)
        return 0;
    Place place = {pointee_type(m, path.base), 0};
    for (uint32_t i = 0; i < path.count; i++)
        if (!enter_member(m, &place, constant_index(m, path.indices[i])))
            return 0;
    for (uint32_t i = 1; is_extract && i < operand_count(m, inst); i++)
        if (!enter_member(m, &place, literal(m, inst, i)))
            return 0;
    uint64_t end = place.offset + shape.lanes * shape.width / 8;
    if (end > HONE_MAX_PUSH_WORDS * 4)
        return 0;
    *offset = (uint32_t)place.offset;
    return low_bits((uint32_t)(end + 3) / 4) & ~low_bits(*offset / 4);
}

Id baked_push_constant(Module *m, Id inst) {
    uint32_t offset = 0;
    uint64_t words = words_read_by(m, inst, &offset);
    if (!words || words & ~m->options->baked_push_words)
        return 0;
    Shape shape = shape_of(m, inst);
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t bit = 0; bit < (uint32_t)shape.lanes * shape.width; bit += 8, offset++) {
        uint64_t byte = m->options->push_words[offset / 4] >> offset % 4 * 8 & 0xFF;
        bits[bit / shape.width] |= byte << bit % shape.width;
    }
    m->has_changed = true;
    return make_constant(m, type_of(m, inst), bits);
}

static void add_deciding_operands(Module *m, IdList *slice, Id inst) {
    uint32_t op = opcode(m, inst);
    if (is_conditional(m, inst) || op == SpvOpSelect)
        add_to_slice(m, slice, operand(m, inst, 0));
    else if (op == SpvOpUDiv || op == SpvOpSDiv || (op >= SpvOpUMod && op <= SpvOpSMod))
        add_to_slice(m, slice, operand(m, inst, 1));
    else if (op == SpvOpFunctionCall && callee_of(m, inst)->block_count > 1)
        add_operands_to_slice(m, slice, inst);
}

static void add_returned_values(Module *m, IdList *slice, Function *function) {
    spend(m, function->block_count);
    for_each_block (m, block, function)
        if (opcode(m, terminator_of(m, block->label)) == SpvOpReturnValue)
            add_operands_to_slice(m, slice, terminator_of(m, block->label));
}

uint64_t find_decisive_push_words(Module *m) {
    IdList slice = {0};
    clear_notes(m);
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                add_deciding_operands(m, &slice, inst);

    uint64_t decisive = 0;
    for (uint32_t i = 0; i < slice.count; i++) {
        Id value = slice.items[i];
        uint32_t offset;
        uint64_t words = words_read_by(m, value, &offset);
        decisive |= words;
        if (opcode(m, value) == SpvOpFunctionCall)
            add_returned_values(m, &slice, callee_of(m, value));
        /* A word that only says where to load from does not decide what is found there. */
        if (!words && is_in_block(m, value) && opcode(m, value) != SpvOpLoad)
            add_operands_to_slice(m, &slice, value);
    }
    return decisive;
}
