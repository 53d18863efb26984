/* What the benchmarks hold Hone to. */
#ifndef TESTS_BENCH_TARGETS_H
#define TESTS_BENCH_TARGETS_H

#define MEMORY_TARGET_TEXT "30 times the input plus 1 MB"

static inline double memory_target(double input_bytes) {
    return 30 * input_bytes + 1e6;
}

#endif
