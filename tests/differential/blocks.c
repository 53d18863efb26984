#include "blocks.h"

#include "support/files.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

Block *new_block(Builder *b) {
    Block *block = allocate(1, sizeof *block);
    block->label = ++b->last_value;
    block->first_phi = b->last_value + 1;
    b->last_value += SLOT_COUNT;
    block->code = open_memstream(&block->text, &block->length);
    return block;
}

void enter(Builder *b, Block *block) {
    if (b->entry) {
        b->current->next = block;
        for (Slot slot = 0; slot < SLOT_COUNT; slot++)
            b->slots[slot] = block->first_phi + slot;
    } else {
        b->entry = block;
    }
    b->current = block;
}

bool is_still_empty(const Builder *b) {
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        if (b->slots[slot] != b->current->first_phi + slot)
            return false;
    return ftell(b->current->code) == 0;
}

void put_line(Builder *b, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    vfprintf(b->current->code, pattern, arguments);
    va_end(arguments);
    fputc('\n', b->current->code);
}

Value compute(Builder *b, const char *head, const Value *operands, size_t count) {
    fprintf(b->current->code, "%%%u = %s", ++b->last_value, head);
    for (size_t i = 0; i < count; i++)
        fprintf(b->current->code, " %%%u", operands[i]);
    fputc('\n', b->current->code);
    return b->last_value;
}

void add_edge(Builder *b, Block *to) {
    Edge *edge = allocate(1, sizeof *edge);
    *edge = (Edge){.from = b->current->label, .next = to->edges};
    memcpy(edge->slots, b->slots, sizeof b->slots);
    to->edges = edge;
}

void jump(Builder *b, Block *to) {
    put_line(b, "OpBranch %%%u", to->label);
    add_edge(b, to);
}

void branch(Builder *b, Value condition, Block *if_true, Block *if_false) {
    put_line(b, "OpBranchConditional %%%u %%%u %%%u", condition, if_true->label, if_false->label);
    add_edge(b, if_true);
    add_edge(b, if_false);
}

static void print_phis(FILE *out, const Block *block) {
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        const char *type = slot == VIEW ? "view" : slot == CELL ? "cell" : "uint";
        fprintf(out, "%%%u = OpPhi %%%s", block->first_phi + slot, type);
        for (const Edge *edge = block->edges; edge; edge = edge->next)
            fprintf(out, " %%%u %%%u", edge->slots[slot], edge->from);
        fputc('\n', out);
    }
}

static void free_block(Block *block) {
    for (Edge *edge = block->edges, *next; edge; edge = next) {
        next = edge->next;
        free(edge);
    }
    free(block->text);
    free(block);
}

void print_blocks(Builder *b, FILE *out, const char *variables) {
    for (Block *block = b->entry, *next; block; block = next) {
        fclose(block->code);
        fprintf(out, "%%%u = OpLabel\n", block->label);
        if (block->edges)
            print_phis(out, block);
        else
            fputs(variables, out);
        fputs(block->text, out);
        next = block->next;
        free_block(block);
    }
    b->entry = b->current = NULL;
}
