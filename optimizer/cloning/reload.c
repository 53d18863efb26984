#include "cloning/reload.h"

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
