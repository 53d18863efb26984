#include "os/threads.h"

void os_lock(OsMutex *mutex) {
    pthread_mutex_lock(&mutex->native);
}

void os_unlock(OsMutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
}
