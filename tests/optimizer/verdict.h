/* How cases came out, as the pass tests and the execution tests both print it. */
#ifndef TESTS_OPTIMIZER_VERDICT_H
#define TESTS_OPTIMIZER_VERDICT_H

#include "case_file.h"

typedef enum Verdict {
    PASSED,
    FAILED,
    SKIPPED,
    VERDICT_COUNT
} Verdict;

/* Prints a line that starts with a place in the case's file, and returns `verdict`. */
Verdict report(Verdict verdict, const Case *test, unsigned line, const char *pattern, ...)
    __attribute__((format(printf, 4, 5)));

void print_verdicts(const size_t counts[VERDICT_COUNT]);

#endif
