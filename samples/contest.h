/* Runs a workload without and with Hone, in one process, and prints how they compare. */
#ifndef HONE_SAMPLES_CONTEST_H
#define HONE_SAMPLES_CONTEST_H

#include "workload.h"

typedef struct Rules {
    size_t rounds, creation_rounds;
    size_t comparison_count; /* in the whole table, whose intervals hold together */
    bool validate;
    const char *picture; /* where to save one, or NULL */
} Rules;

/* Exits if there is no usable device. */
void open_gpu(Gpu *gpu, const GpuConfig *config);

/* Exits if validation found an error. */
void close_gpu(Gpu *gpu);

/* Writes a PNG file, if the work makes a picture and the rules ask for it. */
void save_picture(const Work *work, const Rules *rules);

/* The lines that `hold_contest` prints for a workload. */
size_t comparisons_of(const Workload *workload);

/* False if the outputs differ. */
bool hold_contest(const Workload *workload, const Rules *rules);

#endif
