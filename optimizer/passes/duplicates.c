/* Merges equal constants, and the types which that or baking makes equal. */
#include "passes/passes.h"

/* SPIR-V forbids two of these with equal operands. */
static bool is_unique_type(uint32_t op) {
    return op != SpvOpTypeRuntimeArray && op != SpvOpTypePointer && op != OP_TYPE_UNTYPED_POINTER;
}

void merge_duplicate(Module *m, Id inst, Id equal) {
    if (!equal)
        return;
    if (has_trait(m, inst, TRAIT_TYPE)) {
        if (is_unique_type(opcode(m, inst)))
            replace(m, inst, equal);
    } else if (is_enabled(m, PASS_DUPLICATES)) {
        replace(m, inst, equal);
        record_fired(m, PASS_DUPLICATES);
    }
}
