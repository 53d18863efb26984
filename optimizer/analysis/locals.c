#include "analysis/locals.h"

static void record_chain(Module *m, Locals *locals, Local *local, Id chain) {
    Id base = operand(m, chain, 0), type = pointee_type(m, base);
    set_note(locals->owners, chain, note(locals->owners, base));
    Path path;
    if (operand_count(m, chain) < 2 || !trace_path(m, chain, &path)) {
        local->escapes = true;
    } else if (!has_constant_indices(m, chain, 1, type)) {
        local->has_dynamic_index = true;
        local->has_dynamic_first_index |=
            base == local->variable &&
            constant_index(m, operand(m, chain, 1)) >= member_count(m, type);
    }
}

static void record_use(Module *m, Locals *locals, Local *local, Id inst) {
    bool is_store = opcode(m, inst) == SpvOpStore,
         is_whole = operand(m, inst, 0) == local->variable;
    if (is_access_chain(m, inst)) {
        record_chain(m, locals, local, inst);
    } else if ((is_store || opcode(m, inst) == SpvOpLoad) && is_plain_access(m, inst)) {
        local->whole_accesses += is_whole;
        local->store_count += is_store;
        local->has_partial_store |= is_store && !is_whole;
    } else {
        local->escapes = true;
        return;
    }
    if (local->last_use == NONE)
        local->first_use = locals->uses.count;
    else
        locals->next_use.items[local->last_use] = locals->uses.count;
    local->last_use = locals->uses.count;
    push(m, &locals->uses, inst);
    push(m, &locals->next_use, NONE);
}

static void record_copy(const Module *m, Locals *locals, Id value) {
    Local *source =
        opcode(m, value) == SpvOpLoad ? local_behind(locals, operand(m, value, 0)) : NULL;
    if (source && source->variable == operand(m, value, 0) &&
        opcode(m, source->type) == SpvOpTypeArray)
        source->is_copied_to_memory = true;
}

static void record_copies_into(const Module *m, Locals *locals, const Local *target) {
    if (target->whole_accesses && (target->escapes || target->has_dynamic_index))
        for_each_use (use, locals, target)
            if (opcode(m, use) == SpvOpStore)
                record_copy(m, locals, operand(m, use, 1));
}

static void record_uses_by(Module *m, Locals *locals, Id inst) {
    /* Arithmetic takes no pointer to a local. */
    if (has_trait(m, inst, TRAIT_PURE) && type_has_flag(m, inst, FLAG_PLAIN))
        return;
    for_each_id_operand (m, i, inst) {
        Local *local = local_behind(locals, id_operand(m, inst, i));
        if (local && i == 0)
            record_use(m, locals, local, inst);
        else if (local)
            local->escapes = true;
        else if (opcode(m, inst) == SpvOpFunctionCall)
            record_copy(m, locals, id_operand(m, inst, i));
    }
}

static bool is_local(const Module *m, Id inst) {
    return (opcode(m, inst) == SpvOpVariable || opcode(m, inst) == SpvOpFunctionParameter) &&
           storage_class(m, inst) == SpvStorageClassFunction;
}

static void list_locals(Module *m, Id ring, Locals *locals) {
    IdList found = {0};
    for_each_inst (m, inst, ring) {
        if (is_local(m, inst))
            push(m, &found, inst);
        else if (opcode(m, ring) == SpvOpLabel)
            break;
    }
    if (found.count)
        locals->owners = open_notes(m);
    locals->count = found.count;
    locals->items = take_scratch(m, found.count * sizeof(Local));
    for (uint32_t i = 0; i < found.count; i++) {
        Id variable = found.items[i];
        locals->items[i] = (Local){.variable = variable,
                                   .type = pointee_type(m, variable),
                                   .first_use = NONE,
                                   .last_use = NONE};
        set_note(locals->owners, variable, i + 1);
    }
}

bool analyze_locals(Module *m, Function *function, LocalKind kind, Locals *locals) {
    *locals = (Locals){0};
    require_graph(m, function);
    list_locals(m, kind == LOCAL_VARIABLES ? function->entry : function->id, locals);
    if (!locals->count)
        return false;
    locals->block_uses = take_scratch(m, (function->block_count + 1) * sizeof(uint32_t));
    for_each_block (m, block, function) {
        locals->block_uses[block->position] = locals->uses.count;
        for_each_inst (m, inst, block->label)
            record_uses_by(m, locals, inst);
        /* A header's phis were met before the chains that come back round the loop. */
        const Block *header = loop_repeated_by(function, block);
        if (header)
            for_each_phi (m, phi, header->label)
                record_uses_by(m, locals, phi);
    }
    locals->block_uses[function->block_count] = locals->uses.count;
    for (uint32_t i = 0; i < locals->count; i++)
        record_copies_into(m, locals, &locals->items[i]);
    return true;
}
