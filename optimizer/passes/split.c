/* Splits a local struct, array or matrix into one variable per member, one level at a time. It is
 * for variables that are written piecemeal, or that keep only some members in memory. */
#include "analysis/unset.h"
#include "passes/passes.h"

typedef struct Split {
    Module *m;
    Function *function;
    const Local *local;
    Id *members; /* made on first use */
    uint32_t count;
} Split;

static bool is_worth_splitting(const Module *m, const Local *local) {
    uint32_t op = opcode(m, local->type), count = member_count(m, local->type);
    Id initializer = operand(m, local->variable, 1);
    if (local->escapes || local->has_dynamic_first_index || op == SpvOpTypeVector || !count ||
        !has_flag(m, local->type, FLAG_PLAIN) || local->is_copied_to_memory ||
        has_flag(m, local->variable, FLAG_OTHER_DECORATION) ||
        (initializer && !is_constant(m, initializer)) ||
        count > (local->whole_accesses ? MAX_MEMBERS_IF_COPIED : MAX_SPLIT_MEMBERS))
        return false;
    /* Splitting goes on down to the scalars, so a start that cannot be finished is only growth. */
    if ((int64_t)local->whole_accesses * scalar_count(m, local->type) > 2 * m->budgets.splitting)
        return false;
    if (local->has_dynamic_index)
        return op == SpvOpTypeStruct;
    /* A phi of the whole struct would hide the members that baked values keep constant. */
    return local->has_partial_store ||
           (has_known_values(m) && op == SpvOpTypeStruct && local->store_count > 1);
}

static Id member_variable(Split *s, uint32_t index) {
    Module *m = s->m;
    if (s->members[index])
        return s->members[index];
    Id whole = s->local->variable;
    Id member = make_local(m, s->function, member_type(m, s->local->type, index));
    inherit_decorations(m, whole, member,
                        opcode(m, s->local->type) == SpvOpTypeStruct ? 0 : FLAG_RELAXED);
    if (has_flag(m, whole, FLAG_FILLER))
        set_flag(m, member, FLAG_FILLER);
    if (operand_count(m, whole) > 1) {
        Id initializer = constant_member(m, operand(m, whole, 1), index);
        rewrite(m, member, SpvOpVariable, OPERANDS(SpvStorageClassFunction, initializer));
    }
    return s->members[index] = member;
}

static void split_chain(Split *s, Id chain) {
    Module *m = s->m;
    Id member = member_variable(s, constant_index(m, operand(m, chain, 1)));
    uint32_t count = operand_count(m, chain);
    if (count == 2) {
        replace(m, chain, member);
        return;
    }
    set_operand(m, chain, 0, member);
    for (uint32_t i = 2; i < count; i++)
        set_operand(m, chain, i - 1, operand(m, chain, i));
    truncate_operands(m, chain, count - 1);
}

static void split_load(Split *s, Id load) {
    Module *m = s->m;
    Id values[MAX_MEMBERS_IF_COPIED];
    for (uint32_t i = 0; i < s->count; i++) {
        Id member = member_variable(s, i);
        values[i] = emit(m, load, SpvOpLoad, pointee_type(m, member), OPERANDS(member));
    }
    rewrite(m, load, SpvOpCompositeConstruct, (Operands){values, s->count});
}

static void split_store(Split *s, Id store) {
    Module *m = s->m;
    for (uint32_t i = 0; i < s->count; i++) {
        Id member = member_variable(s, i);
        Id value = emit(m, store, SpvOpCompositeExtract, pointee_type(m, member),
                        OPERANDS(operand(m, store, 1), i));
        emit(m, store, SpvOpStore, 0, OPERANDS(member, value));
    }
    remove_inst(m, store);
}

static void split_variable(Module *m, Function *function, const Locals *locals,
                           const Local *local) {
    uint32_t count = member_count(m, local->type);
    spend(m, count / 16 + count * local->whole_accesses * 4);
    m->budgets.splitting -= (int64_t)count * local->whole_accesses;
    Split s = {m, function, local, scratch_array(m, Id, count), count};
    for_each_use (use, locals, local) {
        if (operand(m, use, 0) != local->variable)
            continue;
        if (is_access_chain(m, use))
            split_chain(&s, use);
        else if (opcode(m, use) == SpvOpLoad)
            split_load(&s, use);
        else
            split_store(&s, use);
    }
    remove_inst(m, local->variable);
}

bool split_aggregates(Module *m, Function *function, const Locals *locals) {
    if (!is_enabled(m, PASS_SPLIT))
        return false;
    bool changed = false;
    for (uint32_t i = 0; i < locals->count; i++) {
        if (is_worth_splitting(m, &locals->items[i])) {
            split_variable(m, function, locals, &locals->items[i]);
            record_fired(m, PASS_SPLIT);
            changed = true;
        }
    }
    return changed;
}
