/* A thread that runs jobs one at a time. It starts with the first job. */
#ifndef HONE_LAYER_ADAPTIVE_WORKER_H
#define HONE_LAYER_ADAPTIVE_WORKER_H

#include "os/threads.h"

#include <stdatomic.h>

typedef struct Job {
    void (*run)(void *context);
    void *context;
    struct Job *next;
} Job;

typedef struct Worker {
    OsMutex lock;
    OsCondition changed;
    OsThread thread;
    bool has_thread, is_stopping;
    Job *waiting; /* the oldest first */
    _Atomic(const Job *) running;
    atomic_bool is_exiting;
} Worker;

void worker_init(Worker *worker);

/* The job is not already waiting. Without a thread to be had, it waits until there is one. */
void worker_add(Worker *worker, Job *job);

/* On return, the job is neither waiting nor running. */
void worker_withdraw(Worker *worker, const Job *job);

/* Waits for a running job, and lets no other start. */
void worker_finish_for_exit(Worker *worker);

/* Ends the thread. */
void worker_stop(Worker *worker);

#endif
