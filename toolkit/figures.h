/* Times and estimates in words, and as the lines of a table. The strings last as long as the
 * process. */
#ifndef HONE_TOOLKIT_FIGURES_H
#define HONE_TOOLKIT_FIGURES_H

#include "toolkit/statistics.h"

/* "faster", "slower", "no difference" or "inconclusive". */
const char *verdict_name(Verdict verdict);

/* "faster, 1.50 times", "no difference" or "inconclusive, needs about 40 runs". */
const char *verdict_text(const Estimate *estimate);

/* "about 40 runs", or "over 1000 runs". */
const char *runs_text(size_t runs);

/* "a run about 4 times as long". */
const char *longer_run_text(size_t times);

/* Such as "12.3 ms", or "-" for 0. */
const char *duration_text(double nanoseconds);

/* A table on standard output. It has a ratio only where the verdict is "faster" or "slower", since
 * any other is noise. */
void print_estimate_heading(const char *label);
void print_estimate(const char *label, const Estimate *estimate);

#endif
