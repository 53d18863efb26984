#include "layer/adaptive/worker.h"

#include "os/system.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_EXIT_HANDLERS = 1024,
    MAX_EXIT_WAIT_MS = 60000 /* the driver itself may be what called exit */
};

/* For all workers together. No lock, since exit may come from a signal handler or a fork. */
static atomic_bool is_exiting;
static atomic_uint running_jobs, exit_handlers;
static _Atomic uint32_t working_process;

static void finish_running_jobs(void) {
    is_exiting = true;
    if (working_process == os_process_id())
        for (unsigned ms = 0; running_jobs > 0 && ms < MAX_EXIT_WAIT_MS; ms++)
            os_sleep_ms(1);
}

/* Exit handlers run newest first, and a driver's compiler adds its own as it goes. So the
 * worker's is added anew for each job. */
static bool add_exit_handler(void) {
    if (exit_handlers >= MAX_EXIT_HANDLERS)
        return true;
    exit_handlers++;
    return atexit(finish_running_jobs) == 0;
}

static void run_unless_exiting(const Job *job) {
    working_process = os_process_id();
    running_jobs++;
    if (!is_exiting && add_exit_handler())
        job->run(job->context);
    running_jobs--;
}

static void work(void *context) {
    Worker *worker = context;
    os_lock(&worker->lock);
    while (!worker->is_stopping) {
        Job *job = worker->waiting;
        if (!job) {
            os_wait(&worker->changed, &worker->lock);
            continue;
        }
        worker->waiting = job->next;
        worker->running = job;
        os_unlock(&worker->lock);
        run_unless_exiting(job);
        os_lock(&worker->lock);
        worker->running = NULL;
        os_wake_all(&worker->changed);
    }
    os_unlock(&worker->lock);
}

void worker_init(Worker *worker) {
    *worker = (Worker){.lock = OS_MUTEX_INIT, .changed = OS_CONDITION_INIT};
}

/* The link that points at the job, or else the last one. */
static Job **link_to(Worker *worker, const Job *job) {
    Job **link = &worker->waiting;
    while (*link && *link != job)
        link = &(*link)->next;
    return link;
}

void worker_add(Worker *worker, Job *job) {
    os_lock(&worker->lock);
    job->next = NULL;
    *link_to(worker, NULL) = job;
    if (!worker->has_thread)
        worker->has_thread = os_thread_start(&worker->thread, "hone-adaptive", work, worker);
    os_wake_all(&worker->changed);
    os_unlock(&worker->lock);
}

void worker_withdraw(Worker *worker, const Job *job) {
    os_lock(&worker->lock);
    Job **link = link_to(worker, job);
    if (*link)
        *link = job->next;
    while (worker->running == job)
        os_wait(&worker->changed, &worker->lock);
    os_unlock(&worker->lock);
}

void worker_stop(Worker *worker) {
    os_lock(&worker->lock);
    worker->is_stopping = true;
    os_wake_all(&worker->changed);
    os_unlock(&worker->lock);
    if (worker->has_thread)
        os_thread_join(&worker->thread);
}
