/* Finding an instruction by its contents. */
#ifndef HONE_TABLE_H
#define HONE_TABLE_H

#include "core/rows.h"

typedef struct Contents {
    uint32_t opcode;
    Id type;
    Operands operands;
} Contents;

/* Applies replacements to the operands, so that equal instructions have equal words. */
static inline void resolve_operands(Module *m, Id inst) {
    uint32_t *words = raw_operands(m, inst);
    for_each_id_operand (m, i, inst)
        words[i] = resolve(m, words[i]);
}

static inline Contents contents_of(const Module *m, Id inst) {
    return (Contents){
        opcode(m, inst), type_of(m, inst), {raw_operands(m, inst), operand_count(m, inst)}};
}

static inline bool has_contents(const Module *m, Id inst, Contents contents) {
    if (opcode(m, inst) != contents.opcode || type_of(m, inst) != contents.type ||
        operand_count(m, inst) != contents.operands.count)
        return false;
    const uint32_t *words = raw_operands(m, inst);
    for (uint32_t i = 0; i < contents.operands.count; i++)
        if (words[i] != contents.operands.words[i])
            return false;
    return true;
}

/* Makes room for this many instructions in all. */
INTERNAL void reserve_table(Module *m, Arena *arena, IdTable *table, uint32_t count);

/* The slot that holds an instruction with these contents, or the empty one where it belongs. The
 * caller may fill that. The table grows in `arena`. */
static inline Id *table_slot(Module *m, Arena *arena, IdTable *table, Contents contents) {
    if (table->count * 2 >= table->mask)
        reserve_table(m, arena, table, table->count * 2);
    uint64_t hash = (uint64_t)contents.type << 16 | contents.opcode;
    for (uint32_t i = 0; i < contents.operands.count; i++)
        hash = (hash << 27 | hash >> 37) * 0x9E3779B97F4A7C15u + contents.operands.words[i];
    uint32_t mixed = (uint32_t)((hash ^ hash >> 29) * 0x9E3779B97F4A7C15u >> 32);
    for (uint32_t at = mixed;; at++) {
        struct Slot *slot = &table->slots[at & table->mask];
        if (!slot->id) {
            slot->hash = mixed;
            table->count++;
            return &slot->id;
        }
        if (slot->hash == mixed && has_contents(m, slot->id, contents))
            return &slot->id;
        spend(m, 1);
    }
}

#endif
