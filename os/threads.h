/* Locks and waits, for the host's threads. Hone starts none. */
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

void os_sleep_ms(unsigned milliseconds);

/* Has `handler` called after the program's own exit handlers. There is room for one. */
void os_at_very_end(void (*handler)(void));

#endif
