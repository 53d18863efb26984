/* Merely using SampleId, SamplePosition or a Sample input makes a fragment shader run once per
 * sample. So that removing dead code cannot change that, one load of each such input is pinned. */
#include "cloning/reload.h"
#include "passes/passes.h"

/* An input's note says which of its members the entry point uses. The last bit stands for all
 * the later ones too. */
static uint32_t member_bit(uint32_t member) {
    return 1u << (member < 31 ? member : 31);
}

static void note_uses(Module *m, Notes *members, Id inst, IdList *functions) {
    uint32_t member = is_access_chain(m, inst) ? constant_index(m, operand(m, inst, 1)) : NONE;
    spend(m, 1);
    for_each_id_operand (m, i, inst) {
        Id used = operand(m, inst, i);
        if (opcode(m, used) == SpvOpFunction && !note(members, used))
            push(m, functions, used);
        set_note(members, used,
                 note(members, used) | (member == NONE ? UINT32_MAX : member_bit(member)));
    }
}

static void note_uses_of_call_tree(Module *m, Notes *members, Id root) {
    IdList functions = {0};
    clear_notes(members);
    push(m, &functions, root);
    while (functions.count) {
        Function *function = function_of(m, pop(&functions));
        for_each_block (m, block, function)
            for_each_inst (m, inst, block->label)
                note_uses(m, members, inst, &functions);
    }
}

/* Only a scalar can always be loaded: an array of 16-bit numbers cannot. */
static void pin_first_scalar(Module *m, Id label, Path path) {
    while (member_type(m, type_at(m, &path), 0))
        if (!extend_path(&path, &(Id){LITERAL_INDEX}, 1))
            unsupported(m, "a per-sample input nests too deeply");
    set_flag(m, emit_load(m, start_of_body(m, label), &(Origin){.path = path}), FLAG_PINNED);
}

static void pin_input(Module *m, Notes *members, Id label, Id input) {
    Id type = pointee_type(m, input);
    if (has_flag(m, input, FLAG_PER_SAMPLE)) {
        pin_first_scalar(m, label, (Path){.base = input});
        return;
    }
    if (!has_flag(m, type, FLAG_PER_SAMPLE))
        return;
    if (opcode(m, type) != SpvOpTypeStruct)
        unsupported(m, "an array of input blocks has a per-sample member");
    for (uint32_t member = 0; member < member_count(m, type); member++)
        if (note(members, input) & member_bit(member) &&
            find_member_decoration(m, type, member, SpvDecorationSample))
            pin_first_scalar(m, label, (Path){input, 1, {member | LITERAL_INDEX}});
}

void keep_sample_rate(Module *m) {
    if (!m->input.has_per_sample_input)
        return;
    Notes *members = open_notes(m);
    for_each_inst (m, entry, m->sections[SECTION_ENTRY_POINTS]) {
        Function *function = function_of(m, operand(m, entry, 1));
        if (literal(m, entry, 0) != SpvExecutionModelFragment || !function->entry)
            continue;
        note_uses_of_call_tree(m, members, function->id);
        for_each_id_operand (m, i, entry) {
            Id input = operand(m, entry, i);
            if (note(members, input) && storage_class(m, input) == SpvStorageClassInput)
                pin_input(m, members, function->entry, input);
        }
    }
}
