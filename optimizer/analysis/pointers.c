#include "analysis/pointers.h"

enum {
    MAX_CHAINS = 32
};

bool trace_path(const Module *m, Id pointer, Path *path) {
    Id reversed[MAX_PATH];
    uint32_t count = 0;
    for (int chains = 0; is_access_chain(m, pointer); chains++) {
        if (chains == MAX_CHAINS || count + operand_count(m, pointer) - 1 > MAX_PATH)
            return false;
        for (uint32_t i = operand_count(m, pointer); i-- > 1;)
            reversed[count++] = operand(m, pointer, i);
        pointer = operand(m, pointer, 0);
    }
    path->base = pointer;
    path->count = count;
    for (uint32_t i = 0; i < count; i++)
        path->indices[i] = reversed[count - 1 - i];
    return true;
}

Id base_of(const Module *m, Id pointer) {
    for (int chains = 0; chains < MAX_CHAINS && is_access_chain(m, pointer); chains++)
        pointer = operand(m, pointer, 0);
    return pointer;
}

bool has_constant_indices(const Module *m, Id chain, uint32_t first, Id type) {
    for (uint32_t i = first; i < operand_count(m, chain); i++) {
        uint32_t index = constant_index(m, operand(m, chain, i));
        if (index >= member_count(m, type))
            return false;
        type = member_type(m, type, index);
    }
    return true;
}

bool may_be_volatile(const Module *m, Id pointer) {
    Id base = base_of(m, pointer);
    bool is_declaration =
        opcode(m, base) == SpvOpVariable || (opcode(m, base) == SpvOpFunctionParameter &&
                                             storage_class(m, base) == SpvStorageClassFunction);
    return !is_declaration || has_flag(m, base, FLAG_VOLATILE) ||
           type_has_flag(m, base, FLAG_VOLATILE);
}

bool is_immutable(const Module *m, Id pointer) {
    switch (storage_class(m, pointer)) {
    case SpvStorageClassInput:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        return true;
    case SpvStorageClassUniform: {
        Id base = base_of(m, pointer);
        return opcode(m, base) == SpvOpVariable && !type_has_flag(m, base, FLAG_BUFFER_BLOCK);
    }
    default:
        return false;
    }
}

bool is_descriptor_array(const Module *m, Id pointer) {
    Id type = pointee_type(m, pointer);
    uint32_t storage = storage_class(m, pointer);
    return (opcode(m, type) == SpvOpTypeArray || opcode(m, type) == SpvOpTypeRuntimeArray) &&
           (storage == SpvStorageClassUniformConstant ||
            (is_buffer_storage(storage) && has_flag(m, type, FLAG_BLOCK)));
}

bool picks_descriptor(const Module *m, Id chain) {
    return is_access_chain(m, chain) && !is_constant(m, operand(m, chain, 1)) &&
           is_descriptor_array(m, operand(m, chain, 0));
}

static bool is_declared(Module *m, const Path *path, SpvDecoration decoration) {
    if (find_decoration(m, path->base, decoration))
        return true;
    /* glslang may decorate the block's members instead. */
    uint32_t skipped = is_descriptor_array(m, path->base);
    Id block = pointee_type(m, path->base);
    return opcode(m, path->base) == SpvOpVariable && path->count > skipped &&
           find_member_decoration(m, skipped ? member_type(m, block, 0) : block,
                                  constant_index(m, path->indices[skipped]), decoration);
}

static bool is_restricted(Module *m, const Path *path) {
    return m->input.has_restrict && is_declared(m, path, SpvDecorationRestrict);
}

bool is_read_only_and_restricted(Module *m, Id pointer) {
    Path path;
    return trace_path(m, pointer, &path) && opcode(m, path.base) == SpvOpVariable &&
           is_restricted(m, &path) && is_declared(m, &path, SpvDecorationNonWritable);
}

static bool bases_may_alias(Module *m, const Path *a, const Path *b) {
    uint32_t storage = storage_class(m, a->base);
    bool a_is_variable = opcode(m, a->base) == SpvOpVariable;
    bool b_is_variable = opcode(m, b->base) == SpvOpVariable;
    if (!a_is_variable || !b_is_variable)
        return true;
    if (is_buffer_storage(storage))
        return !is_restricted(m, a) && !is_restricted(m, b);
    if (storage == SpvStorageClassWorkgroup)
        return m->input.has_aliased_workgroups;
    return !is_own_memory(m, a->base) && storage != SpvStorageClassOutput;
}

bool may_alias(Module *m, Id a, Id b) {
    uint32_t a_storage = storage_class(m, a), b_storage = storage_class(m, b);
    if (a_storage == NONE || b_storage == NONE)
        return true;
    if (a_storage != b_storage && !(is_buffer_storage(a_storage) && is_buffer_storage(b_storage)))
        return false;
    Path p, q;
    if (!trace_path(m, a, &p) || !trace_path(m, b, &q))
        return true;
    if (p.base != q.base)
        return bases_may_alias(m, &p, &q);
    for (uint32_t i = 0; i < p.count && i < q.count; i++) {
        if (p.indices[i] == q.indices[i])
            continue;
        if (!i && is_descriptor_array(m, p.base))
            return true;
        uint32_t x = constant_index(m, p.indices[i]), y = constant_index(m, q.indices[i]);
        if (x != NONE && y != NONE && x != y)
            return false;
    }
    return true;
}
