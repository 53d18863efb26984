/* Compiles modules into a pipeline that is never run, to read the driver's statistics. */
#ifndef TESTS_BENCH_PIPELINE_H
#define TESTS_BENCH_PIPELINE_H

#include "reflection.h"

#include <gpu.h>

#define MAX_STAGES 5

/* Each is summed over the stages. */
typedef struct Statistics {
    unsigned long instructions, registers;
    unsigned long cost;      /* the compiler's own estimate; the instructions if it has none */
    unsigned long occupancy; /* how many subgroups or threads fit on a core at once */
} Statistics;

/* Opens a device that reports statistics, or ends the program. */
void open_compiler(Gpu *gpu);

/* One compute module, or the stages of a graphics pipeline. No instructions means failure. */
Statistics compile_pipeline(const Gpu *gpu, const Resources *resources, const Spirv *modules,
                            uint32_t count);

#endif
