/* Real GPUs' compilers on a machine without those GPUs: the Mesa that install-compilers unpacks,
 * over its stand-ins for the kernel drivers. */
#ifndef TESTS_BENCH_COMPILERS_H
#define TESTS_BENCH_COMPILERS_H

#include <stdbool.h>

/* Runs this program again on each compiler, or only on `chosen`, and exits with the worst status.
 * Returns only in those runs, with the compiler's name, and when `chosen` is "installed". */
const char *run_on_compilers(char **argv, const char *chosen, bool is_stable);

#endif
