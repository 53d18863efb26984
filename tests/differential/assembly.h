/* Random functions in SPIR-V assembly, with shapes that glslang never emits. linked.c declares what
 * they name. */
#ifndef TESTS_DIFFERENTIAL_ASSEMBLY_H
#define TESTS_DIFFERENTIAL_ASSEMBLY_H

#include "blocks.h"
#include "generator.h"

enum {
    MAX_ARRAY_LENGTH = ROW_WORDS
};

typedef struct Author {
    Generator *g;
    Builder b;
    bool has_helper; /* that may be called */
    bool helper_returns_cell;

    /* The function being written. */
    bool is_helper;
    bool may_view_second_tile; /* in loops; few pointers into it leave Hone something to follow */
    FILE *variables;
    Value id, x;
    int statements_left;
    unsigned loops;
    Block *break_target, *continue_target;
    struct Array {
        Value variable, length, width;
        unsigned depth; /* of the loops around those that fill it */
        bool is_copy;   /* of the invocation's row of input */
    } filled;
} Author;

void print_helper(Author *a, unsigned statements);
void print_entry_function(Author *a, const char *name, unsigned statements);

#endif
