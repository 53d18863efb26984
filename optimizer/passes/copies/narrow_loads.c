/* Where an array is loaded whole and a few parts are extracted, only those are loaded, at the same
 * point. */
#include "cloning/reload.h"
#include "passes/passes.h"

enum {
    USED_WHOLE = 1 << 30
};

static bool is_candidate(const Module *m, Id inst) {
    if (opcode(m, inst) != SpvOpLoad || !type_has_flag(m, inst, FLAG_HAS_ARRAY))
        return false;
    uint32_t storage = storage_class(m, operand(m, inst, 0));
    return is_buffer_storage(storage) || storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassWorkgroup;
}

static void count_use(Module *m, Notes *scalars_used, Id load, Id user, IdList *extracts) {
    Origin origin;
    bool is_part =
        opcode(m, user) == SpvOpCompositeExtract && find_origin(m, NULL, user, &origin) &&
        type_at(m, &origin.path) == type_of(m, user) && can_load_part(m, load, type_of(m, user));
    uint32_t used = note(scalars_used, load) + scalar_count(m, type_of(m, user));
    set_note(scalars_used, load, is_part && used < USED_WHOLE ? used : USED_WHOLE);
    if (is_part)
        push(m, extracts, user);
}

bool narrow_loads(Module *m, Function *function) {
    if (!is_enabled(m, PASS_COPIES) || !function->loads_arrays)
        return false;
    IdList extracts = {0};
    Notes *scalars_used = open_notes(m);
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label)
            for_each_id_operand (m, i, inst)
                if (is_candidate(m, operand(m, inst, i)))
                    count_use(m, scalars_used, operand(m, inst, i), inst, &extracts);

    bool changed = false;
    for (uint32_t i = 0; i < extracts.count; i++) {
        Id extract = extracts.items[i], load = operand(m, extract, 0);
        Origin origin;
        if (note(scalars_used, load) <= scalar_count(m, type_of(m, load)) / 2 &&
            find_origin(m, NULL, extract, &origin)) {
            replace(m, extract, emit_load(m, load, &origin));
            record_fired(m, PASS_COPIES);
            changed = true;
        }
    }
    return changed;
}
