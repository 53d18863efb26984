/* Private variables. One that only an entry point uses becomes its local variable, one that only
 * ever holds one constant is replaced by it, and one that nothing reads loses its stores. */
#include "analysis/pointers.h"
#include "passes/passes.h"

typedef struct Private {
    Id variable;
    Function *user;
    IdList uses;
    Id constant; /* the one value that is stored */
    bool is_shared, escapes, is_read, varies;
} Private;

static void record_store(Module *m, Private *private, Id pointer, Id value) {
    if (type_has_flag(m, value, FLAG_HAS_ARRAY) &&
        (opcode(m, value) == SpvOpLoad || opcode(m, value) == SpvOpCopyLogical))
        set_flag(m, private->variable, FLAG_COPY);
    private->varies |= pointer != private->variable || !is_constant(m, value) ||
                       (private->constant && private->constant != value);
    private->constant = value;
}

static void record_use(Module *m, Private *private, Function *function, Id inst, uint32_t index) {
    private->is_shared |= private->user && private->user != function;
    private->user = function;
    bool is_access = opcode(m, inst) == SpvOpLoad || opcode(m, inst) == SpvOpStore;
    if (index || !(is_access ? is_plain_access(m, inst) : is_access_chain(m, inst))) {
        private->escapes = true;
        return;
    }
    push(m, &private->uses, inst);
    if (opcode(m, inst) == SpvOpLoad)
    private->is_read = true;
    else if (opcode(m, inst) == SpvOpStore)
        record_store(m, private, operand(m, inst, 0), operand(m, inst, 1));
    else set_note(m, inst, note(m, private->variable));
}

static void find_uses(Module *m, Private *privates) {
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                for_each_id_operand (m, i, inst)
                    if (note(m, operand(m, inst, i)))
                        record_use(m, &privates[note(m, operand(m, inst, i)) - 1], function, inst,
                                   i);
    /* Such as a pointer's initializer. */
    for_each_global (m, inst)
        for_each_id_operand (m, i, inst)
            if (note(m, operand(m, inst, i)))
                privates[note(m, operand(m, inst, i)) - 1].escapes = true;
}

static void move_into_function(Module *m, Private *private) {
    Id variable = private->variable;
    push(m, &private->uses, variable);
    for (uint32_t i = 0; i < private->uses.count; i++) {
        Id pointer = private->uses.items[i];
        if (pointer == variable || is_access_chain(m, pointer)) {
            Id type = pointer_type(m, SpvStorageClassFunction, pointee_type(m, pointer));
            m->rows[pointer].type = type;
        }
    }
    set_operand(m, variable, 0, SpvStorageClassFunction);
    move_before(m, next_of(m, private->user->entry), variable);
    private->user->is_simplified = false;
}

static bool forward_to_load(Module *m, const Private *private, Id load) {
    Path path;
    if (!trace_path(m, operand(m, load, 0), &path))
        return false;
    Id value = private->constant;
    for (uint32_t i = 0; value && i < path.count; i++)
        value = constant_member(m, value, constant_index(m, path.indices[i]));
    if (!value)
        return false;
    function_of(m, parent_of(m, parent_of(m, load)))->is_simplified = false;
    replace(m, load, value);
    return true;
}

/* Before its first store the variable is undefined, so it may as well hold the constant. */
static bool forward_constant(Module *m, Private *private) {
    bool changed = false;
    private->is_read = false;
    for (uint32_t i = 0; i < private->uses.count; i++) {
        Id load = private->uses.items[i];
        if (opcode(m, load) != SpvOpLoad)
            continue;
        bool is_forwarded = forward_to_load(m, private, load);
        changed |= is_forwarded;
        private->is_read |= !is_forwarded;
    }
    return changed;
}

static bool remove_stores(Module *m, const Private *private) {
    bool changed = false;
    for (uint32_t i = 0; i < private->uses.count; i++) {
        Id store = private->uses.items[i];
        if (opcode(m, store) == SpvOpStore) {
            remove_inst(m, store);
            changed = true;
        }
    }
    return changed;
}

static bool improve(Module *m, Private *private) {
    Function *user = private->user;
    if (!user || private->escapes)
        return false;
    bool changed = private->constant && !private->varies && forward_constant(m, private);
    if (!private->is_read)
        return remove_stores(m, private) || changed;
    /* Another function might run twice, and must then find what it left. */
    if (private->is_shared || !user->is_entry_point || user->call_count)
        return changed;
    move_into_function(m, private);
    return true;
}

bool localize_private_variables(Module *m) {
    if (!m->has_private_variables || !is_enabled(m, PASS_LOCALIZE))
        return false;
    IdList found = {0};
    for_each_global (m, inst)
        if (opcode(m, inst) == SpvOpVariable && storage_class(m, inst) == SpvStorageClassPrivate &&
            !has_flag(m, inst, FLAG_PINNED))
            push(m, &found, inst);
    Private *privates = scratch_array(m, Private, found.count);
    clear_notes(m);
    for (uint32_t i = 0; i < found.count; i++) {
        Id variable = privates[i].variable = found.items[i];
        set_note(m, variable, i + 1);
        if (operand_count(m, variable) > 1)
            record_store(m, &privates[i], variable, operand(m, variable, 1));
    }
    find_uses(m, privates);
    bool changed = false;
    for (uint32_t i = 0; i < found.count; i++)
        changed |= improve(m, &privates[i]);
    if (changed)
        record_fired(m, PASS_LOCALIZE);
    return changed;
}
