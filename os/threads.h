/* Locks and threads. */
#ifndef HONE_OS_THREADS_H
#define HONE_OS_THREADS_H

#include "os/native.h"

#include <stdbool.h>

/* Needs no destruction. Initialize with `= OS_MUTEX_INIT`, or assign `(OsMutex)OS_MUTEX_INIT`. */
typedef struct OsMutex {
    OsNativeMutex native;
} OsMutex;

#define OS_MUTEX_INIT                                                                              \
    { OS_NATIVE_MUTEX_INIT }

void os_lock(OsMutex *mutex);
void os_unlock(OsMutex *mutex);

/* Gives up after a second. For code that may run at exit, when the holder may never return. */
bool os_lock_briefly(OsMutex *mutex);

/* Needs no destruction either. */
typedef struct OsCondition {
    OsNativeCondition native;
} OsCondition;

#define OS_CONDITION_INIT                                                                          \
    { OS_NATIVE_CONDITION_INIT }

void os_wait(OsCondition *condition, OsMutex *held);
void os_wake_all(OsCondition *condition);

/* Must stay at one address until it is joined. */
typedef struct OsThread {
    OsNativeThread native;
    void (*run)(void *context);
    void *context;
} OsThread;

/* The thread takes none of the host's signals, float traps or small stacks. */
bool os_thread_start(OsThread *thread, const char *name, void (*run)(void *), void *context);
void os_thread_join(OsThread *thread);

void os_sleep_ms(unsigned milliseconds);

/* Has `handler` called after the program's own exit handlers. There is room for one. */
void os_at_very_end(void (*handler)(void));

/* Windows ends a process's other threads before its libraries hear of the exit. From then on, a
 * wait for one of them would never end. */
bool os_other_threads_are_gone(void);

#endif
