#include "analysis/origins.h"

enum {
    MAX_ORIGIN_DEPTH = 8
};

static bool same_indices(const Module *m, const Id *a, const Id *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (a[i] != b[i] &&
            (index_value(m, a[i]) == NONE || index_value(m, a[i]) != index_value(m, b[i])))
            return false;
    return true;
}

bool add_part(const Module *m, const Notes *times, Origin *whole, Origin part, const Id *indices,
              uint32_t count) {
    if (part.path.count < count)
        return false;
    part.path.count -= count;
    if (!same_indices(m, part.path.indices + part.path.count, indices, count))
        return false;
    if (whole->load &&
        (whole->path.base != part.path.base || whole->path.count != part.path.count ||
         !same_indices(m, whole->path.indices, part.path.indices, part.path.count)))
        return false;
    if (!whole->load || (times && note(times, part.load) < note(times, whole->load)))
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

static bool trace_origin(Module *m, const Notes *times, Id value, uint32_t depth, Origin *origin) {
    spend(m, 1);
    switch (depth ? opcode(m, value) : SpvOpNop) {
    case SpvOpLoad:
        origin->load = value;
        return is_plain_access(m, value) && trace_path(m, operand(m, value, 0), &origin->path);
    case SpvOpCopyLogical:
        return trace_origin(m, times, operand(m, value, 0), depth - 1, origin);
    case SpvOpCompositeExtract:
        if (!trace_origin(m, times, operand(m, value, 0), depth - 1, origin))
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
            if (!trace_origin(m, times, operand(m, value, i), depth - 1, &part) ||
                !add_part(m, times, origin, part, &(Id){i | LITERAL_INDEX}, 1))
                return false;
        }
        return origin->load && operand_count(m, value) == member_count(m, type_of(m, value));
    default:
        return false;
    }
}

bool find_origin(Module *m, const Notes *times, Id value, Origin *origin) {
    return trace_origin(m, times, value, MAX_ORIGIN_DEPTH, origin);
}

Id type_at(const Module *m, const Path *path) {
    Id type = pointee_type(m, path->base);
    for (uint32_t i = 0; i < path->count; i++)
        type = member_type(m, type, index_value(m, path->indices[i]));
    return type;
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
