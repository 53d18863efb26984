#include "analysis/push_constants.h"

#include "analysis/pointers.h"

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

uint64_t push_words_read_by(Module *m, Id inst, uint32_t *offset) {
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
