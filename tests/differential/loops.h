/* Loops whose rounds the generator knows, and the numbers that they are made of. */
#ifndef TESTS_DIFFERENTIAL_LOOPS_H
#define TESTS_DIFFERENTIAL_LOOPS_H

#include "generator.h"

typedef enum Spelling {
    CONSTANT,
    UNKNOWN,   /* to Hone it could be anything */
    MASKED,    /* unknown, but with no bit above its highest */
    CLAMPED,   /* unknown, but at most one more than it is */
    DIVERGENT, /* larger by up to 3 in some invocations */
    PUSHED,    /* unknown, in the push constants */
    STORED     /* unknown, in a storage buffer */
} Spelling;

typedef struct Operand {
    uint32_t value;
    Spelling spelling;
    const char *varies_with; /* for DIVERGENT, a name in place of the invocation's input */
} Operand;

typedef enum Progress {
    ADDING,
    SUBTRACTING,
    DOUBLING,
    HALVING_BY_SHIFT,
    HALVING_BY_DIVISION
} Progress;

typedef enum Exit {
    AT_TOP,
    AFTER_BODY,
    AFTER_STEP
} Exit;

/* It goes on while `variable + offset` compares so with the bound. */
typedef struct Loop {
    bool is_signed, compares_signed;
    Operand start, step, bound;
    uint32_t offset;
    Progress progress;
    Comparison comparison;
    Exit exit;
} Loop;

/* A loop between its opening and its closing. */
typedef struct OpenLoop {
    Exit exit;
    Text condition, steps;
} OpenLoop;

Spelling random_spelling(Generator *g);
Text operand_text(Generator *g, Operand operand, bool is_signed);

/* One that ends within `most_rounds`. Names its variable in `inside`, and gathers its values. */
Loop finite_loop(Generator *g, unsigned most_rounds, Known *inside);
/* Declares the variable and opens the body, with a counter that never runs out or with none. */
OpenLoop open_finite_loop(Generator *g, const Loop *loop, const char *name);
void close_loop(Generator *g, const OpenLoop *open);

#endif
