#include "core/rows.h"

/* Rows outnumber ids, since instructions without a result and deleted ones have rows too. These
 * keep every size within 32 bits. */
enum {
    MAX_ROWS = 24 << 20,
    MAX_WORDS = 256 << 20
};

void allocate_tables(Module *m, const uint32_t *words, uint32_t count) {
    uint32_t word_capacity = count + count / 4 + 256;
    m->words = resize_block(&m->memory, NULL, 0, word_capacity * sizeof *words);
    m->word_capacity = word_capacity;
    m->word_count = count;
    memcpy(m->words, words, count * sizeof *words);

    uint32_t row_capacity = m->input.bound + count / 6 + 128;
    m->rows = resize_block(&m->memory, NULL, 0, row_capacity * sizeof(Row));
    m->row_capacity = row_capacity;
    m->row_count = m->input.bound;
    memset(m->rows, 0, m->row_count * sizeof(Row));
    for (int section = 0; section < SECTION_CODE; section++) {
        Id ring = m->sections[section] = new_row(m);
        m->rows[ring].previous = m->rows[ring].next = ring;
    }
    m->declare_before = m->sections[SECTION_GLOBALS];
}

void grow_rows(Module *m) {
    uint32_t capacity = m->row_capacity + m->row_capacity / 3 + 64;
    if (m->row_capacity >= MAX_ROWS)
        fail(m, HONE_ERROR_LIMIT, "it needs too many instructions");
    m->rows =
        resize_block(&m->memory, m->rows, m->row_capacity * sizeof(Row), capacity * sizeof(Row));
    size_t had = m->row_capacity * sizeof(struct Note), size = capacity * sizeof(struct Note);
    for (Notes *notes = m->notes; notes != m->notes + MAX_OPEN_NOTES && notes->entries; notes++) {
        notes->entries = resize_block(&m->memory, notes->entries, had, size);
        memset(notes->entries + m->row_capacity, 0, size - had);
    }
    m->row_capacity = capacity;
}

static uint32_t take_words(Module *m, uint32_t count) {
    if (count > MAX_OPERANDS)
        fail(m, HONE_ERROR_LIMIT, "an instruction would exceed 65,535 words");
    if (m->word_count + count + SPARE_WORDS > m->word_capacity) {
        uint32_t capacity = m->word_capacity + m->word_capacity / 2 + count;
        if (capacity > MAX_WORDS)
            fail(m, HONE_ERROR_LIMIT, "it needs too many words");
        m->words = resize_block(&m->memory, m->words, m->word_capacity * sizeof(uint32_t),
                                capacity * sizeof(uint32_t));
        m->word_capacity = capacity;
    }
    m->word_count += count;
    return m->word_count - count;
}

void truncate_operands(Module *m, Id inst, uint32_t count) {
    m->rows[inst].operand_count = (uint16_t)count;
    if (count < 32)
        m->rows[inst].id_mask &= (1u << count) - 1;
}

Id rewrite(Module *m, Id inst, uint32_t opcode, Operands operands) {
    if (operands.count > operand_count(m, inst))
        m->rows[inst].operands_at = take_words(m, operands.count);
    uint32_t *words = raw_operands(m, inst);
    for (uint32_t i = 0; i < operands.count; i++)
        words[i] = operands.words ? operands.words[i] : 0;
    set_opcode(m, inst, opcode);
    m->rows[inst].id_mask = opcode_info(opcode)->id_mask;
    truncate_operands(m, inst, operands.count);
    return inst;
}

Id make(Module *m, uint32_t opcode, Id type, Operands operands) {
    Id inst = new_row(m);
    m->rows[inst].type = type;
    return rewrite(m, inst, opcode, operands);
}

Id copy_row(Module *m, Id inst) {
    Id copy = new_row(m);
    uint32_t at = take_words(m, operand_count(m, inst));
    const Row *original = &m->rows[inst];
    m->rows[copy] = (Row){.opcode = original->opcode,
                          .operand_count = original->operand_count,
                          .operands_at = at,
                          .id_mask = original->id_mask,
                          .type = original->type,
                          .flags = original->flags & (FLAG_PINNED | ~0u << TRAITS_SHIFT),
                          .line = original->line};
    for (uint32_t i = 0; i < original->operand_count; i++)
        m->words[at + i] = m->words[original->operands_at + i];
    return copy;
}

Id emit(Module *m, Id before, uint32_t opcode, Id type, Operands operands) {
    Id inst = make(m, opcode, type, operands);
    m->rows[inst].line = m->rows[before].line;
    insert_before(m, before, inst);
    return inst;
}

Id make_block(Module *m, Function *function) {
    Id label = make(m, SpvOpLabel, 0, NO_OPERANDS);
    m->rows[label].previous = m->rows[label].next = label;
    m->rows[label].parent = function->id;
    function->graph_is_current = false;
    return label;
}

Id make_dead_end(Module *m, Function *function) {
    Id label = make_block(m, function);
    emit(m, label, SpvOpUnreachable, 0, NO_OPERANDS);
    return label;
}

IdList copy_operands(Module *m, Id inst, uint32_t first) {
    IdList words = {0};
    spend(m, operand_count(m, inst) / 4);
    for (uint32_t i = first; i < operand_count(m, inst); i++)
        push(m, &words, literal(m, inst, i));
    return words;
}

void push_string(Module *m, IdList *list, const char *text) {
    size_t length = strlen(text);
    for (size_t start = 0; start <= length; start += 4) {
        uint32_t word = 0;
        for (size_t i = 0; i < 4 && start + i < length; i++)
            word |= (uint32_t)(unsigned char)text[start + i] << i * 8;
        push(m, list, word);
    }
}

Id rewrite_as_glsl(Module *m, Id inst, uint32_t function, Operands arguments) {
    if (!m->glsl) {
        IdList name = {0};
        push_string(m, &name, "GLSL.std.450");
        m->glsl =
            emit(m, m->sections[SECTION_IMPORTS], SpvOpExtInstImport, 0, list_operands(&name));
    }
    uint32_t words[5] = {m->glsl, function};
    memcpy(words + 2, arguments.words, arguments.count * sizeof(uint32_t));
    return rewrite(m, inst, SpvOpExtInst, (Operands){words, 2 + arguments.count});
}

Id emit_glsl(Module *m, Id before, uint32_t function, Id type, Operands arguments) {
    return rewrite_as_glsl(m, emit(m, before, SpvOpNop, type, NO_OPERANDS), function, arguments);
}
