/* Private variables. One that only an entry point uses becomes its local variable, one that holds
 * one constant from the start is replaced by it, and one that nothing reads loses its stores. */
#include "analysis/usage.h"
#include "passes/passes.h"

typedef struct Global {
    const Usage *usage;
    Id constant; /* the one value that is stored */
    bool is_read, varies;
} Global;

static void record_store(Module *m, Global *global, Id pointer, Id value) {
    if (type_has_flag(m, value, FLAG_HAS_ARRAY) &&
        (opcode(m, value) == SpvOpLoad || opcode(m, value) == SpvOpCopyLogical))
        set_flag(m, global->usage->variable, FLAG_COPY);
    global->varies |= pointer != global->usage->variable || !is_constant(m, value) ||
                      (global->constant && global->constant != value);
    global->constant = value;
}

/* Returns whether plain loads and stores are all that it meets. */
static bool summarize_global(Module *m, Global *global) {
    const Usage *usage = global->usage;
    bool is_plain = !usage->escapes;
    if (operand_count(m, usage->variable) > 1)
        record_store(m, global, usage->variable, operand(m, usage->variable, 1));
    for (uint32_t i = 0; i < usage->uses.count; i++) {
        Id use = usage->uses.items[i];
        if (opcode(m, use) == SpvOpLoad && is_plain_access(m, use))
            global->is_read = true;
        else if (opcode(m, use) == SpvOpStore && is_plain_access(m, use))
            record_store(m, global, operand(m, use, 0), operand(m, use, 1));
        else
            is_plain &= is_access_chain(m, use);
    }
    return is_plain;
}

static void point_into_function(Module *m, Id pointer) {
    Id type = pointer_type(m, SpvStorageClassFunction, pointee_type(m, pointer));
    m->rows[pointer].type = type;
}

static void move_into_function(Module *m, const Usage *usage) {
    for (uint32_t i = 0; i < usage->uses.count; i++)
        if (is_access_chain(m, usage->uses.items[i]))
            point_into_function(m, usage->uses.items[i]);
    point_into_function(m, usage->variable);
    set_operand(m, usage->variable, 0, SpvStorageClassFunction);
    move_before(m, next_of(m, usage->user->entry), usage->variable);
    usage->user->is_simplified = false;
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
    function_holding(m, load)->is_simplified = false;
    replace(m, load, value);
    return true;
}

static bool forward_constant(Module *m, Global *global) {
    bool changed = false;
    global->is_read = false;
    for (uint32_t i = 0; i < global->usage->uses.count; i++) {
        Id load = global->usage->uses.items[i];
        if (opcode(m, load) != SpvOpLoad)
            continue;
        bool is_forwarded = forward_to_load(m, global, load);
        changed |= is_forwarded;
        global->is_read |= !is_forwarded;
    }
    return changed;
}

static bool remove_stores(Module *m, const Usage *usage) {
    bool changed = false;
    for (uint32_t i = 0; i < usage->uses.count; i++) {
        Id store = usage->uses.items[i];
        if (opcode(m, store) == SpvOpStore) {
            remove_inst(m, store);
            changed = true;
        }
    }
    return changed;
}

/* Notes each variable's first access, as far as the module is sure to start with the same code. */
static Notes *find_first_accesses(Module *m) {
    Notes *first_accesses = open_notes(m);
    const Function *root = NULL;
    for_each_function (m, function, CALLERS_FIRST) {
        if (root && function->is_root)
            return first_accesses;
        root = function->is_root ? function : root;
    }
    if (!root || !root->is_entry_point)
        return first_accesses;
    for_each_inst (m, inst, root->entry) {
        if (opcode(m, inst) == SpvOpFunctionCall)
            break;
        Id variable = base_of(m, operand(m, inst, 0));
        if (!is_access_chain(m, inst) && !note(first_accesses, variable))
            set_note(first_accesses, variable, inst);
    }
    return first_accesses;
}

static bool improve(Module *m, const Usage *usage, Id first_access) {
    Global global = {.usage = usage};
    if (!summarize_global(m, &global) || !usage->user)
        return false;
    /* What it holds before it is set is the driver's choice. */
    bool starts_set =
        operand_count(m, usage->variable) > 1 || opcode(m, first_access) == SpvOpStore;
    bool changed = starts_set && !global.varies && forward_constant(m, &global);
    if (!global.is_read)
        return remove_stores(m, usage) || changed;
    /* Another function might run twice, and must then find what it left. */
    if (usage->is_shared || !usage->user->is_entry_point || usage->user->call_count)
        return changed;
    move_into_function(m, usage);
    return true;
}

void localize_private_variables(Module *m) {
    if (!m->input.has_private_variables || !is_enabled(m, PASS_LOCALIZE))
        return;
    IdList found = {0};
    for_each_global (m, inst)
        if (opcode(m, inst) == SpvOpVariable && storage_class(m, inst) == SpvStorageClassPrivate &&
            !has_flag(m, inst, FLAG_PINNED))
            push(m, &found, inst);
    const Usage *usages = find_usage(m, &found);
    const Notes *first_accesses = find_first_accesses(m);
    for (uint32_t i = 0; i < found.count; i++)
        if (improve(m, &usages[i], note(first_accesses, found.items[i])))
            record_fired(m, PASS_LOCALIZE);
}
