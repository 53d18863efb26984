/* Every pass that can be switched. */
#ifndef HONE_PASS_LIST_H
#define HONE_PASS_LIST_H

#define HONE_PASSES(X)                                                                             \
    X(FOLD, "fold", "safe", "evaluates integer, logical and IEEE-exact float constants")           \
    X(SHIFTS, "shifts", "safe", "folds shifts of constants and by 0, and merges shifts")           \
    X(IDENTITIES, "identities", "safe", "applies integer, logical and select identities")          \
    X(COMPOSITES, "composites", "safe", "sees through extracts, inserts, constructs and shuffles") \
    X(ACCESS_CHAINS, "access-chains", "safe", "combines an access chain with its parent")          \
    X(CLAMP, "clamp", "safe", "turns compare-and-select chains into min, max and clamp")           \
    X(SELECT, "select", "safe", "turns an if/else that only picks a value into OpSelect")          \
    X(DUPLICATES, "duplicates", "safe", "merges equal constants")                                  \
    X(DEAD_CODE, "dead-code", "safe", "removes unused code, functions and declarations")           \
    X(INLINE, "inline", "safe", "inlines calls, copying only what the arguments can reach")        \
    X(LOCALIZE, "localize", "safe", "moves Private variables into the one function using them")    \
    X(SPLIT, "split", "safe", "splits local structs and arrays into their members")                \
    X(SSA, "ssa", "safe", "promotes local variables to values")                                    \
    X(MEMORY, "memory", "safe", "forwards stores, merges loads and removes dead stores")           \
    X(BRANCHES, "branches", "safe", "removes branches on constants and what they cut off")         \
    X(BLOCKS, "blocks", "safe", "merges straight-line blocks and removes empty selections")        \
    X(VALUE_NUMBERING, "value-numbering", "safe", "reuses a value that is already computed")       \
    X(COMPONENTS, "components", "safe", "removes writes to vector components that nothing reads")  \
    X(COPIES, "copies", "safe", "reads a copied array or struct from its source")                  \
    X(UNROLL, "unroll", "safe", "unrolls loops that ask for it or that index a local array")       \
    X(FAST_MATH, "fast-math", "fast", "applies float identities and folds inexact operations")     \
    X(REPLICATE, "replicate", "opt-in", "writes splats with SPV_EXT_replicated_composites")        \
    X(LOWER_MATH, "lower-math", "opt-in", "expands InverseSqrt, Tan and Tanh, for faulty drivers") \
    X(LOOP_GUARDS, "loop-guards", "safe",                                                          \
      "removes WebGPU's counters from loops that are proven to end")                               \
    X(RANGES, "ranges", "safe", "removes clamps and tests that the ranges of integers decide")     \
    X(ZEROING, "zeroing", "safe", "drops the zeroing of memory that is written before it is read") \
    X(GUARD, "guard", "safe", "adds a copy of the shader for given uniform values, behind a test") \
    X(HOIST, "hoist", "safe", "moves what a loop does not change out of it, also from branches")   \
    X(STEP, "step", "safe", "adds a stride in each round, in place of multiplying by a counter")   \
    X(RECIPROCALS, "reciprocals", "safe", "works out a divisor's reciprocal once, before a loop")  \
    X(LIMITS, "limits", "safe", "moves the bounds tests in a loop into the loop's limits")         \
    X(KEEP_ROLLED, "keep-rolled", "opt-in",                                                        \
      "marks loops DontUnroll that lavapipe should not unroll")                                    \
    X(STRIP_DEBUG, "strip-debug", "opt-in",                                                        \
      "drops source-level debug information, so that every pass may run")

typedef enum Pass {
#define PASS_ENUMERATOR(id, name, level, description) PASS_##id,
    HONE_PASSES(PASS_ENUMERATOR) PASS_COUNT
#undef PASS_ENUMERATOR
} Pass;

#define PASS_BIT(id) ((HonePassSet)1 << PASS_##id)

/* These leave each float operation where it stands, with the operands that it has. */
#define IN_PLACE_PASSES                                                                            \
    (PASS_BIT(SHIFTS) | PASS_BIT(ACCESS_CHAINS) | PASS_BIT(CLAMP) | PASS_BIT(SELECT) |             \
     PASS_BIT(IDENTITIES) | PASS_BIT(DUPLICATES) | PASS_BIT(DEAD_CODE))

#define LOOP_PASSES                                                                                \
    (PASS_BIT(HOIST) | PASS_BIT(STEP) | PASS_BIT(RECIPROCALS) | PASS_BIT(LIMITS) |                 \
     PASS_BIT(KEEP_ROLLED))

/* These may leave more code than they found. */
#define GROWING_PASSES                                                                             \
    (PASS_BIT(INLINE) | PASS_BIT(SPLIT) | PASS_BIT(SSA) | PASS_BIT(UNROLL) | LOOP_PASSES)

/* Opt-in ones that a driver or the user needs, whatever else is held back. */
#define FINISHING_PASSES (PASS_BIT(REPLICATE) | PASS_BIT(LOWER_MATH) | PASS_BIT(STRIP_DEBUG))

/* These keep every variable, scope and call that source-level debug information describes. */
#define DEBUGGABLE_PASSES                                                                          \
    (IN_PLACE_PASSES | PASS_BIT(LOWER_MATH) | PASS_BIT(FOLD) | PASS_BIT(COMPOSITES) |              \
     PASS_BIT(FAST_MATH))

#endif
