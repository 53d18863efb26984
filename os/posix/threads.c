#include "os/threads.h"

#include <fenv.h>
#include <signal.h>
#include <time.h>

enum {
    STACK_SIZE = 8 << 20
};

void os_lock(OsMutex *mutex) {
    pthread_mutex_lock(&mutex->native);
}

void os_unlock(OsMutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
}

bool os_lock_briefly(OsMutex *mutex) {
    if (pthread_mutex_trylock(&mutex->native) == 0)
        return true;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    return pthread_mutex_timedlock(&mutex->native, &deadline) == 0;
}

void os_wait(OsCondition *condition, OsMutex *held) {
    pthread_cond_wait(&condition->native, &held->native);
}

void os_wake_all(OsCondition *condition) {
    pthread_cond_broadcast(&condition->native);
}

static void *enter_thread(void *context) {
    const OsThread *thread = context;
    fesetenv(FE_DFL_ENV);
    thread->run(thread->context);
    return NULL;
}

bool os_thread_start(OsThread *thread, const char *name, void (*run)(void *), void *context) {
    *thread = (OsThread){.run = run, .context = context};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t blocked, callers;
    sigfillset(&blocked);
    /* Faults stay deliverable: drivers and capture layers watch mapped memory with them. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSYS);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    bool started = pthread_create(&thread->native, &attributes, enter_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    if (started)
        pthread_setname_np(thread->native, name);
    return started;
}

void os_thread_join(OsThread *thread) {
    pthread_join(thread->native, NULL);
}

void os_sleep_ms(unsigned milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

static void (*_Atomic last_handler)(void);

void os_at_very_end(void (*handler)(void)) {
    last_handler = handler;
}

__attribute__((destructor)) static void reach_very_end(void) {
    if (last_handler)
        last_handler();
}

bool os_other_threads_are_gone(void) {
    return false;
}
