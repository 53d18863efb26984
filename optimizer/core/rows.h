/* Making, changing, moving and removing instructions.
 *
 * Operand arrays passed in must not point into the module's words, which move when they grow. */
#ifndef HONE_ROWS_H
#define HONE_ROWS_H

#include "core/module.h"

typedef struct Operands {
    const uint32_t *words;
    uint32_t count;
} Operands;

#define OPERANDS(...)                                                                              \
    ((Operands){(const uint32_t[]){__VA_ARGS__},                                                   \
                sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_OPERANDS ((Operands){NULL, 0})

static inline Operands list_operands(const IdList *list) {
    return (Operands){list->items, list->count};
}

/* Copies the words, and makes an empty row for each id below Input.bound. */
INTERNAL void allocate_tables(Module *m, const uint32_t *words, uint32_t count);

INTERNAL void grow_rows(Module *m);

static inline Id new_row(Module *m) {
    if (m->row_count == m->row_capacity)
        grow_rows(m);
    m->rows[m->row_count] = (Row){0};
    return m->row_count++;
}

/* An instruction that is in no ring yet. With NULL words, the operands are zeros to fill in. */
INTERNAL Id make(Module *m, uint32_t opcode, Id type, Operands operands);

/* The same, without its decorations. */
INTERNAL Id copy_row(Module *m, Id inst);

/* Makes an instruction and puts it before `before`, on the same source line. */
INTERNAL Id emit(Module *m, Id before, uint32_t opcode, Id type, Operands operands);

/* A block with nothing in it, not even a terminator. emit(m, label, ...) appends to a block. */
INTERNAL Id make_block(Module *m, Function *function);

/* A block that holds just OpUnreachable. */
INTERNAL Id make_dead_end(Module *m, Function *function);

/* Changes what an instruction computes. Its id, type and decorations stay. Returns it. */
INTERNAL Id rewrite(Module *m, Id inst, uint32_t opcode, Operands operands);
INTERNAL Id rewrite_as_glsl(Module *m, Id inst, uint32_t function, Operands arguments);
INTERNAL Id emit_glsl(Module *m, Id before, uint32_t function, Id type, Operands arguments);

static inline void set_opcode(Module *m, Id inst, uint32_t opcode) {
    Row *row = &m->rows[inst];
    row->opcode = (uint16_t)opcode;
    row->flags = (row->flags & ((1u << TRAITS_SHIFT) - 1)) | (uint32_t)opcode_info(opcode)->traits
                                                                 << TRAITS_SHIFT;
}

static inline void set_operand(Module *m, Id inst, uint32_t index, uint32_t word) {
    raw_operands(m, inst)[index] = word;
}

INTERNAL void truncate_operands(Module *m, Id inst, uint32_t count);

static inline void link_before(Module *m, Id inst, Id before, Id parent) {
    Id previous = previous_of(m, before);
    m->rows[inst].previous = previous;
    m->rows[inst].next = before;
    m->rows[inst].parent = parent;
    m->rows[previous].next = m->rows[before].previous = inst;
}

static inline void append(Module *m, Id ring, Id inst) {
    link_before(m, inst, ring, ring);
}

/* Before a label means at the end of its block. */
static inline void insert_before(Module *m, Id before, Id inst) {
    bool is_ring = opcode(m, before) == SpvOpLabel || !parent_of(m, before);
    link_before(m, inst, before, is_ring ? before : parent_of(m, before));
}

/* Takes an instruction out of its ring. It keeps its links, so that a walk can go on from it. */
static inline void remove_inst(Module *m, Id inst) {
    m->rows[previous_of(m, inst)].next = next_of(m, inst);
    m->rows[next_of(m, inst)].previous = previous_of(m, inst);
    m->rows[inst].parent = 0;
}

static inline void move_before(Module *m, Id before, Id inst) {
    remove_inst(m, inst);
    insert_before(m, before, inst);
}

/* The operands from `first` on, in scratch memory. */
INTERNAL IdList copy_operands(Module *m, Id inst, uint32_t first);

/* Appends a string's words to `list`. */
INTERNAL void push_string(Module *m, IdList *list, const char *text);

#endif
