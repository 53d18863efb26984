/* Emits integer arithmetic of one width at one place. Every number that it takes or gives has the
 * unsigned type; opcodes say where a sign counts. */
#ifndef HONE_BUILDER_H
#define HONE_BUILDER_H

#include "analysis/linear.h"

typedef struct Builder {
    Module *m;
    Id before, type;
} Builder;

INTERNAL Builder builder_at(Module *m, Id before, uint32_t width);

static inline Id build_number(const Builder *b, uint64_t bits) {
    return make_splat(b->m, b->type, bits);
}

static inline Id build(const Builder *b, uint32_t op, Id x, Id y) {
    return emit(b->m, b->before, op, b->type, OPERANDS(x, y));
}

static inline Id build_test(const Builder *b, uint32_t op, Id x, Id y) {
    return emit(b->m, b->before, op, bool_type(b->m, 1), OPERANDS(x, y));
}

static inline Id build_select(const Builder *b, Id condition, Id x, Id y) {
    return emit(b->m, b->before, SpvOpSelect, b->type, OPERANDS(condition, x, y));
}

static inline Id build_call(const Builder *b, uint32_t function, Operands arguments) {
    return emit_glsl(b->m, b->before, function, b->type, arguments);
}

/* The bits of one lane of any integer, and a number's bits as another type. */
INTERNAL Id build_lane(const Builder *b, Scalar s);
INTERNAL Id build_as(const Builder *b, Id type, Id number);

/* A linear value in a loop's first round, and what each round adds to it. */
typedef struct Progression {
    Id first, stride;
} Progression;

INTERNAL Progression build_progression(const Builder *b, const Linear *linear);

/* A new phi of the loop that runs through the progression. */
INTERNAL Id add_loop_counter(Module *m, const Loop *loop, Progression progression);

#endif
