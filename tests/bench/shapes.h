/* Modules that can be made any size along one dimension. */
#ifndef TESTS_BENCH_SHAPES_H
#define TESTS_BENCH_SHAPES_H

#include "support/spirv.h"

#include <stdio.h>

/* The sections of a module's assembly that a shape adds to. */
typedef struct Sections {
    FILE *globals;
    FILE *variables;
    FILE *body; /* reads %x and the variable %sum, whose last value is the result */
    FILE *functions;
} Sections;

typedef struct Shape {
    const char *name;
    unsigned size; /* ten times this is still within SPIR-V's limits */
    void (*write)(const Sections *out, unsigned size);
} Shape;

extern const Shape shapes[];
extern const size_t shape_count;

/* Ends the program if there is none. */
const Shape *shape_named(const char *name);

Spirv build_shape(const Shape *shape, unsigned size);

#endif
