/* Private variables. One that only an entry point uses becomes its local variable, one that only
 * ever holds one constant is replaced by it, and one that nothing reads loses its stores. */
#include "analysis/pointers.h"
#include "passes/passes.h"

typedef struct Global {
    Id variable;
    Function *user;
    IdList uses;
    Id constant; /* the one value that is stored */
    bool is_shared, escapes, is_read, varies;
} Global;

static void record_store(Module *m, Global *global, Id pointer, Id value) {
    if (type_has_flag(m, value, FLAG_HAS_ARRAY) &&
        (opcode(m, value) == SpvOpLoad || opcode(m, value) == SpvOpCopyLogical))
        set_flag(m, global->variable, FLAG_COPY);
    global->varies |= pointer != global->variable || !is_constant(m, value) ||
                      (global->constant && global->constant != value);
    global->constant = value;
}

static void record_global_use(Module *m, Global *global, Function *function, Id inst,
                              uint32_t index) {
    global->is_shared |= global->user && global->user != function;
    global->user = function;
    bool is_access = opcode(m, inst) == SpvOpLoad || opcode(m, inst) == SpvOpStore;
    if (index || !(is_access ? is_plain_access(m, inst) : is_access_chain(m, inst))) {
        global->escapes = true;
        return;
    }
    push(m, &global->uses, inst);
    if (opcode(m, inst) == SpvOpLoad)
        global->is_read = true;
    else if (opcode(m, inst) == SpvOpStore)
        record_store(m, global, operand(m, inst, 0), operand(m, inst, 1));
}

/* A pointer's note in `owners` is its variable's place in `globals`, plus 1. */
static void find_uses(Module *m, Notes *owners, Global *globals) {
    for_each_function (m, function, CALLEES_FIRST)
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                for_each_id_operand (m, i, inst) {
                    uint32_t owner = note(owners, operand(m, inst, i));
                    if (owner)
                        record_global_use(m, &globals[owner - 1], function, inst, i);
                    if (owner && !i && is_access_chain(m, inst))
                        set_note(owners, inst, owner);
                }
    /* Such as a pointer's initializer. */
    for_each_global (m, inst)
        for_each_id_operand (m, i, inst)
            if (note(owners, operand(m, inst, i)))
                globals[note(owners, operand(m, inst, i)) - 1].escapes = true;
}

static void move_into_function(Module *m, Global *global) {
    Id variable = global->variable;
    push(m, &global->uses, variable);
    for (uint32_t i = 0; i < global->uses.count; i++) {
        Id pointer = global->uses.items[i];
        if (pointer == variable || is_access_chain(m, pointer)) {
            Id type = pointer_type(m, SpvStorageClassFunction, pointee_type(m, pointer));
            m->rows[pointer].type = type;
        }
    }
    set_operand(m, variable, 0, SpvStorageClassFunction);
    move_before(m, next_of(m, global->user->entry), variable);
    global->user->is_simplified = false;
}

static bool forward_to_load(Module *m, const Global *global, Id load) {
    Path path;
    if (!trace_path(m, operand(m, load, 0), &path))
        return false;
    Id value = global->constant;
    for (uint32_t i = 0; value && i < path.count; i++)
        value = constant_member(m, value, constant_index(m, path.indices[i]));
    if (!value)
        return false;
    function_of(m, parent_of(m, parent_of(m, load)))->is_simplified = false;
    replace(m, load, value);
    return true;
}

/* Before its first store the variable is undefined, so it may as well hold the constant. */
static bool forward_constant(Module *m, Global *global) {
    bool changed = false;
    global->is_read = false;
    for (uint32_t i = 0; i < global->uses.count; i++) {
        Id load = global->uses.items[i];
        if (opcode(m, load) != SpvOpLoad)
            continue;
        bool is_forwarded = forward_to_load(m, global, load);
        changed |= is_forwarded;
        global->is_read |= !is_forwarded;
    }
    return changed;
}

static bool remove_stores(Module *m, const Global *global) {
    bool changed = false;
    for (uint32_t i = 0; i < global->uses.count; i++) {
        Id store = global->uses.items[i];
        if (opcode(m, store) == SpvOpStore) {
            remove_inst(m, store);
            changed = true;
        }
    }
    return changed;
}

static bool improve(Module *m, Global *global) {
    Function *user = global->user;
    if (!user || global->escapes)
        return false;
    bool changed = global->constant && !global->varies && forward_constant(m, global);
    if (!global->is_read)
        return remove_stores(m, global) || changed;
    /* Another function might run twice, and must then find what it left. */
    if (global->is_shared || !user->is_entry_point || user->call_count)
        return changed;
    move_into_function(m, global);
    return true;
}

static bool improve_all(Module *m) {
    IdList found = {0};
    for_each_global (m, inst)
        if (opcode(m, inst) == SpvOpVariable && storage_class(m, inst) == SpvStorageClassPrivate &&
            !has_flag(m, inst, FLAG_PINNED))
            push(m, &found, inst);
    Global *globals = scratch_array(m, Global, found.count);
    Notes *owners = open_notes(m);
    for (uint32_t i = 0; i < found.count; i++) {
        Id variable = globals[i].variable = found.items[i];
        set_note(owners, variable, i + 1);
        if (operand_count(m, variable) > 1)
            record_store(m, &globals[i], variable, operand(m, variable, 1));
    }
    find_uses(m, owners, globals);
    bool changed = false;
    for (uint32_t i = 0; i < found.count; i++)
        changed |= improve(m, &globals[i]);
    return changed;
}

void localize_private_variables(Module *m) {
    Scope scope = enter_scope(m);
    if (!m->has_private_variables || !is_enabled(m, PASS_LOCALIZE) || !improve_all(m))
        return;
    record_fired(m, PASS_LOCALIZE);
    leave_scope(m, scope);
    simplify_changed_functions(m);
}
