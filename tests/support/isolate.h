/* Runs a list of jobs so that one that crashes or hangs costs only itself. */
#ifndef TESTS_SUPPORT_ISOLATE_H
#define TESTS_SUPPORT_ISOLATE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Jobs {
    size_t count;
    unsigned timeout_seconds; /* for each job */
    void *context;
    void (*start)(void *context); /* in each worker before its first job; may be NULL */
    void (*run)(void *context, size_t index);
    void (*finish)(void *context); /* in the worker that ran the last job; may be NULL */
    /* In the calling process, with a cause such as "Segmentation fault". */
    void (*crashed)(void *context, size_t index, const char *cause);
} Jobs;

/* Runs the jobs in order in one child process, which is replaced only if it dies. A worker that
 * fails outside a job, in `start` or by leaking, ends the program with the worker's status. */
void run_isolated(const Jobs *jobs);

/* Zeroed memory through which jobs return results. It lasts until the program ends. */
void *allocate_shared(size_t count, size_t size);

/* The calling thread's processor time, which other load on the machine hardly disturbs. */
double cpu_seconds(void);

#endif
