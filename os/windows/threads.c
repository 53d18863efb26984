#include "os/threads.h"

#include "os/windows/win32.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    BRIEF_WAIT_MS = 1000
};

/* Documented, but in no header. Windows ends a process's other threads before its libraries hear of
 * the exit, and from then on a lock that one of them held is never released. */
BOOLEAN NTAPI RtlDllShutdownInProgress(void);

_Static_assert(sizeof(OsNativeMutex) == sizeof(SRWLOCK), "a lock is one pointer");

void os_lock(OsMutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_unlock(OsMutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

bool os_lock_briefly(OsMutex *mutex) {
    for (ULONGLONG start = GetTickCount64(); !TryAcquireSRWLockExclusive((SRWLOCK *)mutex);) {
        ULONGLONG waited = GetTickCount64() - start;
        if (waited > BRIEF_WAIT_MS || RtlDllShutdownInProgress())
            return false;
        Sleep(waited > 0); /* at first it only yields: a sleep can last 15 ms */
    }
    return true;
}

void os_sleep_ms(unsigned milliseconds) {
    Sleep(milliseconds);
}

/* A DLL has a list of exit handlers of its own, which runs when it is detached. */
void os_at_very_end(void (*handler)(void)) {
    static atomic_bool is_registered;
    if (!atomic_exchange(&is_registered, true))
        atexit(handler);
}
