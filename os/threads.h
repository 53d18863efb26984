/* Locks and threads. */
#ifndef HONE_OS_THREADS_H
#define HONE_OS_THREADS_H

#include <pthread.h>
#include <stdbool.h>

/* Needs no destruction. Initialize with `= OS_MUTEX_INIT`, or assign `(OsMutex)OS_MUTEX_INIT`. */
typedef struct OsMutex {
    pthread_mutex_t native;
} OsMutex;

#define OS_MUTEX_INIT                                                                              \
    { PTHREAD_MUTEX_INITIALIZER }

void os_lock(OsMutex *mutex);
void os_unlock(OsMutex *mutex);

/* Gives up after a second. For code that may run at exit, when the holder may never return. */
bool os_lock_briefly(OsMutex *mutex);

/* Needs no destruction either. */
typedef struct OsCondition {
    pthread_cond_t native;
} OsCondition;

#define OS_CONDITION_INIT                                                                          \
    { PTHREAD_COND_INITIALIZER }

void os_wait(OsCondition *condition, OsMutex *held);
void os_wake_all(OsCondition *condition);

/* Must stay at one address until it is joined. */
typedef struct OsThread {
    pthread_t native;
    void (*run)(void *context);
    void *context;
} OsThread;

/* The thread takes none of the host's signals, float traps or small stacks. */
bool os_thread_start(OsThread *thread, const char *name, void (*run)(void *), void *context);
void os_thread_join(OsThread *thread);

void os_sleep_ms(unsigned milliseconds);

#endif
