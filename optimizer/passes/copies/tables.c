/* To index a constant array, front ends copy it into a variable, often anew at each use. Such a
 * variable gets the constant for its initializer, and equal tables share one variable. */
#include "analysis/unset.h"
#include "passes/passes.h"

typedef struct Table {
    Id constant;
    bool is_filled_repeatedly; /* or always, so that filling it on entry costs no more */
} Table;

static Table table_in(Module *m, Function *function, const Locals *locals, const Local *local) {
    Id initializer = operand(m, local->variable, 1);
    Table table = {initializer, initializer != 0};
    if (local->escapes || local->has_partial_store)
        return (Table){0};
    for_each_use (store, locals, local) {
        if (opcode(m, store) != SpvOpStore)
            continue;
        if (table.constant && table.constant != operand(m, store, 1))
            return (Table){0};
        const Block *block = block_holding(m, function, store);
        table.is_filled_repeatedly |=
            table.constant || block->loop != NONE || block->header == NONE;
        table.constant = operand(m, store, 1);
    }
    bool is_table = is_constant(m, table.constant) &&
                    (initializer || is_set_at_once(m, function, locals, local));
    return is_table ? table : (Table){0};
}

Id constant_table_in(Module *m, Function *function, const Locals *locals, const Local *local) {
    return table_in(m, function, locals, local).constant;
}

bool hoist_constant_tables(Module *m, Function *function, const Locals *locals) {
    if (!is_enabled(m, PASS_COPIES) || !locals->count)
        return false;
    Notes *holders = open_notes(m); /* per constant, its variable */
    for (Local *local = locals->items; local != locals->items + locals->count; local++) {
        Table table = table_in(m, function, locals, local);
        Id equal = table.constant ? note(holders, table.constant) : 0;
        if (equal && type_of(m, equal) != type_of(m, local->variable))
            continue;
        if (!equal && !table.is_filled_repeatedly)
            continue;
        if (equal || local->store_count)
            record_fired(m, PASS_COPIES);
        for_each_use (store, locals, local)
            if (opcode(m, store) == SpvOpStore)
                remove_inst(m, store);
        local->store_count = 0;
        if (equal && !has_flag(m, equal, FLAG_RELAXED)) {
            replace(m, local->variable, equal);
        } else {
            rewrite(m, local->variable, SpvOpVariable,
                    OPERANDS(SpvStorageClassFunction, table.constant));
            set_note(holders, table.constant, local->variable);
            set_flag(m, local->variable, FLAG_TABLE);
        }
    }
    return false;
}
