/* Every judgement of what a rewrite may cost and when it pays. Limits that only size a pass's own
 * arrays or bound its search stay with that pass. */
#ifndef HONE_POLICY_H
#define HONE_POLICY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Shaders come to rest in a few rounds; the rest is for nests of loops, unrolled one by one. */
    MAX_ROUNDS = 12,
    /* Constants that travel through memory reach a callee only if its caller is simplified first.
     * Below this many levels, that costs more than it finds. */
    STEPWISE_INLINE_LEVELS = 8,
    /* In instructions: a callee that is cheaper to copy than to look at again. */
    SMALL_LEAF = 32,
    /* In scalars: a 4 by 4 matrix. Up to this, drivers keep a value in registers, and a new value
     * for each partial store is cheap. Past it, a copy is worth inlining to avoid. */
    SMALL_AGGREGATE = 16,
    /* A whole load or store of a split variable becomes one per member. */
    MAX_MEMBERS_IF_COPIED = 64,
    MAX_SPLIT_MEMBERS = 4096,
    /* Cases of a switch that may leave a promoted variable alone: as many as an if/else has. */
    MAX_IDLE_CASES = 2,
    /* Instructions per arm, and selects, that cost no more than the branch which they replace. */
    MAX_SPECULATED = 4,
    MAX_SELECTS = 8,
    /* In both arms together, since a GPU computes a vector lane by lane. */
    MAX_SPECULATED_VECTORS = 1,
    /* Selects that cost about what a GPU takes to load from a table in memory. */
    MAX_SELECTS_FOR_TABLE = 24,
    /* Members worth repeating to absorb one insert. */
    MAX_REBUILT = 8,
    /* An array is unrolled into scalars only if those could fit in a GPU's registers, and the code
     * in its instruction cache. */
    MAX_TRIPS = 129,
    MAX_ARRAY_SCALARS = 128,
    MAX_SIZE_FOR_ARRAY = 1024,
    /* In instructions: a smaller selection is a select to the driver, and not worth deciding. */
    SMALLEST_FEATURE = 8,
    /* In instructions. A larger module that has specialization constants and marks its loops is a
     * tuned kernel. Drivers see its bounds too, and compile it faster if they get the loops whole:
     * unrolling them first makes llama.cpp's cold run a sixth slower on lavapipe. */
    SMALLEST_TUNED_KERNEL = 400,
    /* A stray clamp costs an instruction. A WebGPU compiler's come in numbers, and keep loops
     * rolled. */
    FEWEST_CLAMPS_WORTH_REMOVING = 4,
    /* A rewrite compiles sooner if a third of the operations are dead; or three quarters of all the
     * instructions, as in code translated from registers. But with fewer than these, what a driver
     * saves is about what Hone takes. */
    FEWEST_DEAD_OPERATIONS = 100,
    FEWEST_DEAD_INSTRUCTIONS = 1000,
};

/* Loops. Costs are in additions, as GPUs and lavapipe roughly agree on them. */
enum {
    COST_OF_PRODUCT = 2,
    COST_OF_BRANCH = 2,
    COST_OF_UNIFORM_READ = 2,
    COST_OF_FUNCTION = 4,
    COST_OF_MEMORY = 8,
    COST_OF_DIVISION = 20,
    /* Of a loop whose rounds are not known, as Mesa's compilers guess; and the most that count. */
    GUESSED_ROUNDS = 8,
    MOST_COUNTED_ROUNDS = 16,
    /* A reciprocal takes a division, and saves half of each one that uses it. */
    FEWEST_DIVISIONS = 4,
    /* Bounds tests are worth a second copy of their loop from one part in this many of its cost. */
    SMALLEST_SHARE_OF_BOUNDS = 12,
    /* In instructions: helpers that work out an address, read a uniform, or test bounds. */
    LARGEST_INLINED_FOR_LOOP = 128,
    SIZE_OF_LIMITS = 64, /* in instructions */
    /* Lavapipe's own work for a round of a rolled loop is a tenth of this. */
    CHEAPEST_ROLLED_ROUND = 160,
    LONG_ROUND = 2 * CHEAPEST_ROLLED_ROUND,
    /* That a loop has left after joining; with fewer, little compiling is saved. */
    FEWEST_JOINED_ROUNDS = 4,
    /* By lavapipe. Joining the rounds of a longer loop would only add to the compiling. */
    MOST_ROUNDS_UNROLLED = 32,
    /* Cheaper loops make a shader run faster if they save one part in this many of its work. */
    SMALLEST_SAVING_IN_COMPUTE = 16,
    SMALLEST_SAVING_IN_GRAPHICS = 5,
    /* Most GPUs keep a value that all invocations share once, and not once for each. */
    REGISTER = 4,
    UNIFORM_REGISTER = 1,
};

/* What a function may grow to, from what its most crowded place needed. GPUs run as many
 * invocations as they can up to about 32 registers, and fewer in steps of a sixth or so. */
static inline uint32_t register_limit(uint32_t peak) {
    uint32_t limit = peak + peak / 10;
    return limit > 32 * REGISTER ? limit : 32 * REGISTER;
}

/* What is left to spend, in instructions. Each is in proportion to the input, so that time is too,
 * with a floor that lets a small module be unfolded whole. */
typedef struct Budgets {
    int64_t inlining, splitting, unrolling, versions;
    int64_t execution; /* in steps of work, for running invocations to see what they write */
    int64_t rows;      /* the most there may be: copies that fold away leave theirs behind */
} Budgets;

/* A module that will be optimized again, with more values, is kept small until then. */
static inline Budgets budgets_for(int64_t instructions, int64_t rows, bool awaits_values) {
    return (Budgets){.inlining = 2 * instructions + 4096,
                     .splitting = instructions + 2048,
                     .unrolling = awaits_values ? 128 : instructions / 2 + 2048,
                     .versions = instructions / 4 + 512,
                     .execution = 16 * instructions + (1 << 20),
                     .rows = 3 * rows + 6144};
}

/* Operands of new phis in one function: many variables times many joins would be quadratic. */
static inline int64_t phi_budget(int64_t uses, int64_t edges) {
    return 4096 + 4 * uses + 16 * edges;
}

/* Steps, far beyond any real module's needs; and bytes, as docs/limits.md promises. */
static inline int64_t work_budget(size_t input_words) {
    return (int64_t)input_words * 256 + (8 << 20);
}

static inline size_t memory_allowance(size_t input_words) {
    return 30 * input_words * sizeof(uint32_t) + 1000000;
}

#endif
