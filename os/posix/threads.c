#include "os/threads.h"

#include <time.h>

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
