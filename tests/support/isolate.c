#include "isolate.h"

#include "files.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct Progress {
    size_t next;
    bool in_job;
} Progress;

void *allocate_shared(size_t count, size_t size) {
    void *memory =
        mmap(NULL, count * size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        die("cannot map shared memory: %s", strerror(errno));
    return memory;
}

double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static _Noreturn void work(const Jobs *jobs, volatile Progress *progress) {
    if (jobs->start)
        jobs->start(jobs->context);
    for (; progress->next < jobs->count; progress->next++) {
        alarm(jobs->timeout_seconds);
        progress->in_job = true;
        jobs->run(jobs->context, progress->next);
        progress->in_job = false;
        fflush(stdout);
    }
    alarm(0);
    if (jobs->finish)
        jobs->finish(jobs->context);
    exit(EXIT_SUCCESS);
}

static const char *cause_of(int status) {
    if (!WIFSIGNALED(status))
        return "Stopped with an error";
    return WTERMSIG(status) == SIGALRM ? "Timed out" : strsignal(WTERMSIG(status));
}

void run_isolated(const Jobs *jobs) {
    volatile Progress *progress = allocate_shared(1, sizeof *progress);
    while (progress->next < jobs->count) {
        fflush(NULL);
        pid_t worker = fork();
        if (worker == 0)
            work(jobs, progress);
        int status;
        if (worker < 0 || waitpid(worker, &status, 0) < 0)
            die("cannot run a worker: %s", strerror(errno));
        if (progress->in_job) {
            progress->in_job = false;
            jobs->crashed(jobs->context, progress->next++, cause_of(status));
        } else if (WIFSIGNALED(status)) {
            die("a worker failed outside its jobs: %s", cause_of(status));
        } else if (WEXITSTATUS(status) != EXIT_SUCCESS) {
            _Exit(WEXITSTATUS(status));
        }
    }
}
