#include "analysis/workgroup.h"

#include "analysis/pointers.h"

enum {
    MAX_EXTENT = 1 << 10 /* no device goes further, and three of these fit in a word */
};

uint32_t built_in_of(Module *m, Id inst) {
    Id decoration = find_decoration(m, inst, SpvDecorationBuiltIn);
    return decoration ? literal(m, decoration, 2) : NONE;
}

static bool agree_on(uint32_t *size, LocalId axis, uint64_t extent) {
    bool agrees = extent - 1 < MAX_EXTENT && (!size[axis] || size[axis] == extent);
    size[axis] = (uint32_t)extent;
    return agrees;
}

static bool marks_size_constant(const Module *m, Id decoration) {
    return opcode(m, decoration) == SpvOpDecorate &&
           literal(m, decoration, 1) == SpvDecorationBuiltIn &&
           literal(m, decoration, 2) == SpvBuiltInWorkgroupSize;
}

/* A linked module may have several, and no rule says which of them a driver takes. */
static bool size_constants_agree(Module *m, uint32_t *size) {
    for_each_inst (m, decoration, m->sections[SECTION_DECORATIONS]) {
        Lanes lanes;
        if (!marks_size_constant(m, decoration))
            continue;
        if (!read_lanes(m, operand(m, decoration, 0), &lanes))
            return false;
        for (LocalId axis = LOCAL_X; axis <= LOCAL_Z; axis++)
            if (!agree_on(size, axis, lanes.bits[axis]))
                return false;
    }
    return true;
}

static bool size_modes_agree(Module *m, uint32_t *size) {
    bool agree = true;
    for_each_inst (m, mode, m->sections[SECTION_EXECUTION_MODES]) {
        for (LocalId axis = LOCAL_X; axis <= LOCAL_Z; axis++) {
            if (literal(m, mode, 1) == SpvExecutionModeLocalSize)
                agree &= agree_on(size, axis, literal(m, mode, 2 + axis));
            else if (literal(m, mode, 1) == SpvExecutionModeLocalSizeId)
                agree &= agree_on(size, axis, constant_index(m, operand(m, mode, 2 + axis)));
        }
    }
    return agree;
}

bool find_workgroup_size(Module *m, uint32_t size[LOCAL_ID_COUNT]) {
    memset(size, 0, LOCAL_ID_COUNT * sizeof *size);
    if (m->input.is_library || !size_constants_agree(m, size))
        return false;
    /* A constant that is decorated WorkgroupSize overrides every execution mode. */
    if (!size[LOCAL_X] && !size_modes_agree(m, size))
        return false;
    size[LOCAL_INDEX] = size[LOCAL_X] * size[LOCAL_Y] * size[LOCAL_Z];
    return size[LOCAL_INDEX];
}

LocalId local_id_of(Module *m, Scalar s) {
    Id pointer = operand(m, s.value, 0);
    if (operation_of(m, s) != SpvOpLoad || storage_class(m, pointer) != SpvStorageClassInput)
        return LOCAL_ID_COUNT;
    bool is_part = is_access_chain(m, pointer) && operand_count(m, pointer) == 2;
    uint32_t axis = is_part ? constant_index(m, operand(m, pointer, 1)) : s.lane;
    uint32_t built_in = built_in_of(m, is_part ? operand(m, pointer, 0) : pointer);
    if (built_in == SpvBuiltInLocalInvocationIndex)
        return LOCAL_INDEX;
    return built_in == SpvBuiltInLocalInvocationId && axis <= LOCAL_Z ? axis : LOCAL_ID_COUNT;
}
