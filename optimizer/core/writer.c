/* Code and globals are written first, since only then is it known which names, decorations and
 * interface entries still have a target. */
#include "core/cfg.h"
#include "core/rows.h"
#include "core/stream.h"

/* A note holds these, and above them the number of an id that the input did not have. */
enum {
    WRITTEN = 1,
    USED = 2,
    NUMBER_SHIFT = 2
};

typedef struct Writer {
    Module *m;
    Notes *mentions;
    uint32_t *next;
    uint32_t bound;
    uint32_t undefined; /* ids used but not written so far */
    uint32_t instructions;
    Id line;
} Writer;

static inline uint32_t mention(Writer *w, Id id, uint32_t role) {
    Module *m = w->m;
    uint32_t state = note(w->mentions, id);
    if (!state) {
        state = (id < m->input.bound ? id : w->bound++) << NUMBER_SHIFT | role;
        w->undefined += role == USED;
        set_note(w->mentions, id, state);
    } else if (role == WRITTEN) {
        w->undefined--;
        set_note(w->mentions, id, state | WRITTEN);
    }
    return state >> NUMBER_SHIFT;
}

/* Most instructions are short, and a copy of fixed size has no branch to mispredict. Both buffers
 * have room to spare at their ends. */
static inline void copy_words(uint32_t *to, const uint32_t *from, uint32_t count) {
    if (count <= SPARE_WORDS)
        memcpy(to, from, SPARE_WORDS * sizeof *to);
    else
        memcpy(to, from, count * sizeof *to);
}

static inline void write_instruction(Writer *w, Id inst) {
    Module *m = w->m;
    const Row *row = &m->rows[inst];
    uint32_t *start = w->next, *out = start + 1, count = row->operand_count;
    if (row->type)
        *out++ = mention(w, resolve(m, row->type), USED);
    if (has_trait(m, inst, TRAIT_HAS_RESULT))
        *out++ = mention(w, inst, WRITTEN);
    const uint32_t *operands = raw_operands(m, inst);
    copy_words(out, operands, count);
    for_each_id_operand (m, i, inst)
        out[i] = mention(w, resolve(m, operands[i]), USED);
    w->next = out + count;
    *start = (uint32_t)(w->next - start) << 16 | row->opcode;
}

static inline void write_with_line(Writer *w, Id inst) {
    Id line = w->m->rows[inst].line;
    if (line != w->line) {
        if (line)
            write_instruction(w, line);
        else
            *w->next++ = 1 << 16 | SpvOpNoLine;
        w->line = line;
    }
    write_instruction(w, inst);
}

static void write_function(Writer *w, Function *function) {
    Module *m = w->m;
    write_with_line(w, function->id);
    for_each_inst (m, parameter, function->id) {
        write_instruction(w, parameter);
        w->instructions++;
    }
    for_each_block (m, block, function) {
        write_instruction(w, block->label);
        w->instructions++;
        bool follows_merge = false;
        for_each_inst (m, inst, block->label) {
            if (follows_merge)
                write_instruction(w, inst);
            else
                write_with_line(w, inst);
            follows_merge =
                opcode(m, inst) == SpvOpSelectionMerge || opcode(m, inst) == SpvOpLoopMerge;
            w->instructions++;
        }
        w->line = 0;
    }
    *w->next++ = 1 << 16 | SpvOpFunctionEnd;
    w->instructions += 2;
}

static void write_trailer(Writer *w) {
    for_each_global (w->m, inst) {
        if (is_trailing(w->m, inst)) {
            write_instruction(w, inst);
            w->instructions++;
        }
    }
}

static void write_annotation(Writer *w, Id inst) {
    const Module *m = w->m;
    if (m->rows[inst].id_mask != 1) {
        write_instruction(w, inst);
        return;
    }
    uint32_t *out = w->next, count = operand_count(m, inst);
    out[0] = (count + 1) << 16 | opcode(m, inst);
    copy_words(out + 1, raw_operands(m, inst), count);
    out[1] = note(w->mentions, raw_operands(m, inst)[0]) >> NUMBER_SHIFT;
    w->next += count + 1;
}

static void trim_interface(Module *m, Id entry_point) {
    uint32_t kept = 2 + string_length(m, entry_point, 2);
    uint32_t *operands = raw_operands(m, entry_point);
    for (uint32_t i = kept; i < operand_count(m, entry_point); i++)
        if (parent_of(m, operands[i]) == m->sections[SECTION_GLOBALS])
            operands[kept++] = operands[i];
    truncate_operands(m, entry_point, kept);
}

static void write_preamble(Writer *w) {
    Module *m = w->m;
    for (int section = 0; section < SECTION_GLOBALS; section++) {
        bool needs_target = section == SECTION_NAMES || section == SECTION_DECORATIONS;
        for_each_inst (m, inst, m->sections[section]) {
            if (section == SECTION_ENTRY_POINTS)
                trim_interface(m, inst);
            if (!needs_target)
                write_instruction(w, inst);
            else if (note(w->mentions, raw_operands(m, inst)[0]) & WRITTEN)
                write_annotation(w, inst);
        }
    }
}

/* Every row with its operands, its three leading words and, if there are lines, an OpLine. */
static size_t most_words(const Module *m) {
    Id sources = m->sections[SECTION_SOURCES];
    bool may_have_lines = false;
    for_each_inst (m, inst, sources)
        may_have_lines |= opcode(m, inst) == SpvOpString;
    return SPARE_WORDS + m->word_count + (size_t)m->row_count * (may_have_lines ? 7 : 3);
}

void write_module(Module *m, HoneOutput *output) {
    for (uint32_t i = 0; i < m->function_count; i++)
        if (is_live(&m->functions[i]))
            require_graph(m, &m->functions[i]);
    uint32_t *body = take_scratch(m, most_words(m) * sizeof(uint32_t));
    Writer w = {m, open_notes(m), .next = body, .bound = m->input.bound};
    for_each_global (m, inst)
        if (!is_trailing(m, inst))
            write_with_line(&w, inst);
    for (uint32_t i = 0; i < m->function_count; i++)
        if (is_live(&m->functions[i]))
            write_function(&w, &m->functions[i]);
    if (m->input.has_trailer)
        write_trailer(&w);
    uint32_t *preamble = w.next;
    write_preamble(&w);

    if (w.undefined)
        malformed(m, "an id is used where its definition does not reach");
    if (w.bound > HONE_MAX_ID_BOUND)
        fail(m, HONE_ERROR_LIMIT, "its id bound would pass the limit of %u", HONE_MAX_ID_BOUND);

    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, m->input.version, m->input.generator,
                                           w.bound, 0};
    size_t body_count = (size_t)(preamble - body), preamble_count = (size_t)(w.next - preamble);
    size_t count = HEADER_WORDS + preamble_count + body_count;
    if (count > HONE_MAX_OUTPUT_WORDS(m->input.words)) {
        m->memory.has_outgrown = true;
        fail(m, HONE_ERROR_LIMIT, "it would grow past three times its size plus 128 KB");
    }
    uint32_t *words = resize_block(&m->memory, NULL, 0, count * sizeof *words);
    memcpy(words, header, sizeof header);
    memcpy(words + HEADER_WORDS, preamble, preamble_count * sizeof *words);
    memcpy(words + HEADER_WORDS + preamble_count, body, body_count * sizeof *words);
    output->words = words;
    output->word_count = count;
    output->instructions_after = w.instructions;
}
