/* Every pass that can be switched. The order is public (HonePassSet): append only. */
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
    X(GUARD, "guard", "safe", "adds a copy of the shader for given uniform values, behind a test")

typedef enum Pass {
#define PASS_ENUMERATOR(id, name, level, description) PASS_##id,
    HONE_PASSES(PASS_ENUMERATOR) PASS_COUNT
#undef PASS_ENUMERATOR
} Pass;

#endif
