#include "core/module.h"

#include <stdlib.h>

void release_module(Module *m) {
    if (m->holds_float_environment)
        restore_float_environment(&m->host_float_environment);
    free(m->rows);
    free(m->words);
    free(m->functions);
    for (int i = 0; i < MAX_OPEN_NOTES; i++)
        free(m->notes[i].entries);
    memory_release(&m->memory);
}

Notes *open_notes(Module *m) {
    if (m->open_notes == MAX_OPEN_NOTES)
        fail(m, HONE_ERROR_LIMIT, "too many side tables are open");
    Notes *notes = &m->notes[m->open_notes++];
    size_t size = m->row_capacity * sizeof(struct Note);
    if (!notes->entries)
        notes->entries = memset(resize_block(&m->memory, NULL, 0, size), 0, size);
    clear_notes(notes);
    return notes;
}

Id follow_replacements(const Module *m, Id id) {
    Id last = id;
    while (m->rows[last].replacement)
        last = m->rows[last].replacement;
    while (id != last) {
        Id next = m->rows[id].replacement;
        m->rows[id].replacement = last;
        id = next;
    }
    return last;
}

/* Past the mask's 32 operands, the reader has made sure that one of these shapes continues. */
uint32_t next_far_id_operand(const Module *m, Id inst, uint32_t from) {
    uint32_t mask = m->rows[inst].id_mask;
    from = from < 32 ? 32 : from;
    if (opcode(m, inst) == SpvOpSwitch) {
        uint32_t stride = mask >> 3 & 1 ? 2 : 3;
        from += (stride - (from - 1) % stride) % stride;
    } else if (opcode(m, inst) == SpvOpEntryPoint) {
        uint32_t interface = 2 + string_length(m, inst, 2);
        from = from < interface ? interface : from;
    } else if (!(mask >> 31)) {
        return NONE;
    }
    return from < operand_count(m, inst) ? from : NONE;
}

char string_byte(const Module *m, Id inst, uint32_t index, size_t offset) {
    return (char)(literal(m, inst, index + (uint32_t)(offset / 4)) >> offset % 4 * 8);
}

uint32_t string_length(const Module *m, Id inst, uint32_t index) {
    const uint32_t *words = raw_operands(m, inst);
    for (uint32_t i = index; i < operand_count(m, inst); i++)
        if ((words[i] - 0x01010101u) & ~words[i] & 0x80808080u)
            return i - index + 1;
    return 0;
}

bool string_starts_with(const Module *m, Id inst, uint32_t index, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (string_byte(m, inst, index, i) != prefix[i])
            return false;
    return true;
}

bool string_equals(const Module *m, Id inst, uint32_t index, const char *text) {
    return string_starts_with(m, inst, index, text) && !string_byte(m, inst, index, strlen(text));
}

Id start_of_body(const Module *m, Id label) {
    Id inst = next_of(m, label);
    while (opcode(m, inst) == SpvOpPhi || opcode(m, inst) == SpvOpVariable ||
           opcode(m, inst) == OP_UNTYPED_VARIABLE)
        inst = next_of(m, inst);
    return inst;
}

void grow_list(Module *m, Arena *arena, IdList *list) {
    list->capacity = list->capacity ? list->capacity * 2 : 16;
    Id *items = arena_take(&m->memory, arena, list->capacity * sizeof(Id));
    if (list->count)
        memcpy(items, list->items, list->count * sizeof(Id));
    list->items = items;
}
