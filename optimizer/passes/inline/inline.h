/* The inliner's steps. pipeline/inlining.c takes them in turn with the passes that clean up. */
#ifndef HONE_INLINE_H
#define HONE_INLINE_H

#include "passes/passes.h"

/* When a function with other callers is worth a second copy. */
typedef enum CopyPolicy {
    COPY_FOR_ARRAYS,   /* and for WebGPU's division helpers */
    COPY_FOR_LITERALS, /* also for constant arguments that decide its branches */
    COPY_ALWAYS        /* known values also travel through memory, where only inlining follows */
} CopyPolicy;

typedef enum InlineDepth {
    INLINE_SMALL_LEAVES,
    INLINE_ONE_LEVEL,
    INLINE_ALL_LEVELS
} InlineDepth;

enum {
    MAX_DECISIONS = 6
};

typedef struct Summary {
    uint32_t size; /* in instructions, without the first label */
    /* Sets of parameters that each settle a branch; then zeros. */
    uint32_t decisions[MAX_DECISIONS];
    bool may_end_abruptly, reads_copy, divides, returns_from_loop;
    bool was_offered; /* by callees_to_prepare */
} Summary;

typedef struct Inlining {
    CopyPolicy copies;
    Summary *summaries; /* by a function's position */
    bool has_copied_for_literals;
} Inlining;

static inline Summary *summary_of(const Module *m, const Inlining *inlining,
                                  const Function *function) {
    return &inlining->summaries[function - m->functions];
}

/* Callees first, and again after each change. Makes no work. */
INTERNAL bool summarize_for_inlining(Module *m, Function *function, Inlining *inlining);

/* Whether a call is worth inlining, within the budget. */
INTERNAL bool should_inline(Module *m, Inlining *inlining, Id call, bool is_in_loop);

/* The callees that would be inlined if they did not return from a loop. Each is listed once. */
INTERNAL IdList callees_to_prepare(Module *m, Function *function, Inlining *inlining);

INTERNAL bool inline_calls(Module *m, Function *function, Inlining *inlining, InlineDepth depth);

#endif
