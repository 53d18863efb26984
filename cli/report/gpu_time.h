/* GPU time, of runs that may have done different amounts of work.
 *
 * Fewer draws may mean that the program got less far, or that it culled more. So GPU time is read
 * both as it is and for equal work, and only a change that both readings show counts. A run that
 * was stopped at a time limit has just the second reading. */
#ifndef HONE_CLI_REPORT_GPU_TIME_H
#define HONE_CLI_REPORT_GPU_TIME_H

#include "cli/report/series.h"

/* How far each run got: its frames, if all runs have some; or else its dispatches and passes. */
typedef struct Progress {
    Series amounts;
    double typical;
    bool was_cut_short;
    bool is_unequal; /* between the sides */
} Progress;

Progress measure_progress(const Pairing *pairing);

Estimate total_gpu_time(const Progress *progress);

/* Also gives the row's dispatches or passes in a typical run. */
Estimate gpu_time_of_row(const Progress *progress, const Row *row, size_t family_size,
                         double *count);

#endif
