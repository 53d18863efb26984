#include "layer/adaptive/worker.h"

#include "layer/base/device.h"

enum {
    MAX_EXIT_WAIT_MS = 60000 /* the driver itself may be what called exit */
};

/* Takes no lock, since exit may come from a signal handler. */
void worker_finish_for_exit(Worker *worker) {
    if (!atomic_exchange(&worker->is_exiting, true) && !os_other_threads_are_gone())
        for (unsigned ms = 0; worker->running && ms < MAX_EXIT_WAIT_MS; ms++)
            os_sleep_ms(1);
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
        /* A driver's compiler adds exit handlers as it goes, so each job has to get ahead anew. */
        if (!worker->is_exiting && devices_hear_of_exit_first())
            job->run(job->context);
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
    while (worker->running == job && !os_other_threads_are_gone())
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
