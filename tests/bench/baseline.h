/* Recorded instruction counts: a line of "WITHOUT WITH NAME" for each pipeline. */
#ifndef TESTS_BENCH_BASELINE_H
#define TESTS_BENCH_BASELINE_H

#include <stddef.h>

/* A pipeline with this many times the instructions, or the cost, is worse. */
#define TOLERANCE 1.02

typedef struct Count {
    char name[200];
    unsigned long without, with;
} Count;

typedef struct Counts {
    Count *items;
    size_t count;
} Counts;

void add_count(Counts *counts, Count count);
void record_baseline(const char *path, Counts counts);

/* Prints and counts the pipelines that are gone, or whose ratio of with to without has grown. One
 * that was never recorded is held to a ratio of 1. */
unsigned check_baseline(const char *path, Counts counts);

#endif
