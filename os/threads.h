/* Locks. */
#ifndef HONE_OS_THREADS_H
#define HONE_OS_THREADS_H

#include <pthread.h>

/* Needs no destruction. Initialize with `= OS_MUTEX_INIT`, or assign `(OsMutex)OS_MUTEX_INIT`. */
typedef struct OsMutex {
    pthread_mutex_t native;
} OsMutex;

#define OS_MUTEX_INIT                                                                              \
    { PTHREAD_MUTEX_INITIALIZER }

void os_lock(OsMutex *mutex);
void os_unlock(OsMutex *mutex);

#endif
