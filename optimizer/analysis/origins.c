#include "analysis/origins.h"

#include "core/annotations.h"

enum {
    MAX_DEPTH = 8
};

static uint32_t index_value(const Module *m, Id index) {
    return index & LITERAL_INDEX ? index & ~(uint32_t)LITERAL_INDEX : constant_index(m, index);
}

static bool same_indices(const Module *m, const Id *a, const Id *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (a[i] != b[i] &&
            (index_value(m, a[i]) == NONE || index_value(m, a[i]) != index_value(m, b[i])))
            return false;
    return true;
}

bool add_part(const Module *m, Origin *whole, Origin part, const Id *indices, uint32_t count) {
    if (part.path.count < count)
        return false;
    part.path.count -= count;
    if (!same_indices(m, part.path.indices + part.path.count, indices, count))
        return false;
    if (whole->load &&
        (whole->path.base != part.path.base || whole->path.count != part.path.count ||
         !same_indices(m, whole->path.indices, part.path.indices, part.path.count)))
        return false;
    if (!whole->load || note(m, part.load) < note(m, whole->load))
        *whole = part;
    return true;
}

bool extend_path(Path *path, const Id *indices, uint32_t count) {
    if (count > MAX_PATH - path->count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        path->indices[path->count++] = indices[i];
    return true;
}

static bool trace_origin(Module *m, Id value, uint32_t depth, Origin *origin) {
    spend(m, 1);
    switch (depth ? opcode(m, value) : SpvOpNop) {
    case SpvOpLoad:
        origin->load = value;
        return is_plain_access(m, value) && trace_path(m, operand(m, value, 0), &origin->path);
    case SpvOpCopyLogical:
        return trace_origin(m, operand(m, value, 0), depth - 1, origin);
    case SpvOpCompositeExtract:
        if (!trace_origin(m, operand(m, value, 0), depth - 1, origin))
            return false;
        for (uint32_t i = 1; i < operand_count(m, value); i++)
            if (literal(m, value, i) >= LITERAL_INDEX ||
                !extend_path(&origin->path, &(Id){literal(m, value, i) | LITERAL_INDEX}, 1))
                return false;
        return true;
    case SpvOpCompositeConstruct:
        origin->load = 0;
        for (uint32_t i = 0; i < operand_count(m, value); i++) {
            Origin part;
            if (!trace_origin(m, operand(m, value, i), depth - 1, &part) ||
                !add_part(m, origin, part, &(Id){i | LITERAL_INDEX}, 1))
                return false;
        }
        return origin->load && operand_count(m, value) == member_count(m, type_of(m, value));
    default:
        return false;
    }
}

bool find_origin(Module *m, Id value, Origin *origin) {
    return trace_origin(m, value, MAX_DEPTH, origin);
}

Id type_at(const Module *m, const Path *path) {
    Id type = pointee_type(m, path->base);
    for (uint32_t i = 0; i < path->count; i++)
        type = member_type(m, type, index_value(m, path->indices[i]));
    return type;
}

static bool is_aligned(const Module *m, Id load) {
    return literal(m, load, 1) & SpvMemoryAccessAlignedMask;
}

/* All that is known of a part's alignment is that its scalars have their own. */
bool can_load_part(const Module *m, Id load, Id type) {
    return type && (!is_aligned(m, load) || shape_of_type(m, type).width >= 8);
}

bool is_read_non_uniformly(const Module *m, const Origin *origin) {
    Id link = operand(m, origin->load, 0);
    while (is_access_chain(m, link) && !has_flag(m, link, FLAG_NON_UNIFORM))
        link = operand(m, link, 0);
    return has_flag(m, link, FLAG_NON_UNIFORM);
}

Id emit_load(Module *m, Id before, const Origin *origin) {
    const Path *path = &origin->path;
    Id type = type_at(m, path), pointer = path->base, words[1 + MAX_PATH] = {pointer};
    for (uint32_t i = 0; i < path->count; i++) {
        Id index = path->indices[i];
        words[1 + i] = index & LITERAL_INDEX ? make_uint(m, index_value(m, index)) : index;
    }
    if (path->count)
        pointer =
            emit(m, before, SpvOpAccessChain, pointer_type(m, storage_class(m, pointer), type),
                 (Operands){words, 1 + path->count});
    if (path->count && is_read_non_uniformly(m, origin))
        add_decorations(m, pointer, FLAG_NON_UNIFORM);
    Id load = emit(m, before, SpvOpLoad, type, OPERANDS(pointer));
    if (is_aligned(m, origin->load))
        rewrite(m, load, SpvOpLoad,
                OPERANDS(pointer, SpvMemoryAccessAlignedMask, shape_of_type(m, type).width / 8u));
    return load;
}
