/* Compiles modules into a pipeline that is never run, to read the driver's statistics. */
#ifndef TESTS_BENCH_PIPELINE_H
#define TESTS_BENCH_PIPELINE_H

#include "reflection.h"

#include <gpu.h>

#define MAX_STAGES 5

typedef struct Statistics {
    unsigned long instructions, registers; /* summed over the stages */
} Statistics;

/* Opens a device that reports statistics, or ends the program. */
void open_compiler(Gpu *gpu);

/* One compute module, or the stages of a graphics pipeline. No instructions means failure. */
Statistics compile_pipeline(const Gpu *gpu, const Resources *resources, const Spirv *modules,
                            uint32_t count);

#endif
