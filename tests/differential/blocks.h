/* Writes a function in SPIR-V assembly. Its state is a few slots, for which every block has phis.
 * So any edge may lead to any block, and a block that is still empty can become a loop's header. */
#ifndef TESTS_DIFFERENTIAL_BLOCKS_H
#define TESTS_DIFFERENTIAL_BLOCKS_H

#include <stdbool.h>
#include <stdio.h>

/* Written as %N. Up to LAST_CONSTANT, that is the constant N. */
typedef unsigned Value;

enum {
    LAST_CONSTANT = 64,
    NUMBER_SLOTS = 3,
    COUNTER_SLOTS = 3
};

typedef enum Slot {
    HASH,
    FIRST_NUMBER,
    FIRST_COUNTER = FIRST_NUMBER + NUMBER_SLOTS, /* one for each depth of loop */
    VIEW = FIRST_COUNTER + COUNTER_SLOTS,        /* a pointer for reading workgroup memory */
    CELL, /* a pointer to a word of the invocation's output */
    SLOT_COUNT
} Slot;

typedef struct Edge {
    Value from, slots[SLOT_COUNT];
    struct Edge *next;
} Edge;

typedef struct Block {
    Value label, first_phi;
    Edge *edges; /* that lead here */
    FILE *code;
    char *text;
    size_t length;
    struct Block *next; /* in the function */
} Block;

typedef struct Builder {
    Value last_value;
    Value slots[SLOT_COUNT];
    Block *entry, *current;
} Builder;

/* It must be entered in the end. */
Block *new_block(Builder *b);
void enter(Builder *b, Block *block);
bool is_still_empty(const Builder *b);

/* Adds a line to the current block. */
void put_line(Builder *b, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

/* `head` is the opcode, the type and any operands that have names. */
Value compute(Builder *b, const char *head, const Value *operands, size_t count);
#define RESULT_OF(b, head, ...)                                                                    \
    compute(b, head, (Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))

/* Hands the slots to a block that the current one's terminator names. */
void add_edge(Builder *b, Block *to);
void jump(Builder *b, Block *to);
void branch(Builder *b, Value condition, Block *if_true, Block *if_false);

/* Prints and frees the blocks, with `variables` at the start of the first. */
void print_blocks(Builder *b, FILE *out, const char *variables);

#endif
