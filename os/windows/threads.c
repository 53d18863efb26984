#include "os/threads.h"

#include "os/windows/win32.h"

#include <process.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    STACK_SIZE = 8 << 20,
    BRIEF_WAIT_MS = 1000
};

/* Documented, but in no header. */
BOOLEAN NTAPI RtlDllShutdownInProgress(void);

_Static_assert(sizeof(OsNativeMutex) == sizeof(SRWLOCK), "a lock is one pointer");
_Static_assert(sizeof(OsNativeCondition) == sizeof(CONDITION_VARIABLE), "so is a condition");

void os_lock(OsMutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_unlock(OsMutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

bool os_lock_briefly(OsMutex *mutex) {
    for (ULONGLONG start = GetTickCount64(); !TryAcquireSRWLockExclusive((SRWLOCK *)mutex);) {
        ULONGLONG waited = GetTickCount64() - start;
        if (waited > BRIEF_WAIT_MS || os_other_threads_are_gone())
            return false;
        Sleep(waited > 0); /* at first it only yields: a sleep can last 15 ms */
    }
    return true;
}

void os_wait(OsCondition *condition, OsMutex *held) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

void os_wake_all(OsCondition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

/* A new thread inherits no float state here. */
static unsigned WINAPI enter_thread(void *context) {
    const OsThread *thread = context;
    thread->run(thread->context);
    SetEvent(thread->native.has_finished);
    return 0;
}

/* Since Windows 10, version 1607. */
static void name_thread(HANDLE thread, const char *name) {
    typedef HRESULT WINAPI Describe(HANDLE, const wchar_t *);
    Describe *describe = (Describe *)(void (*)(void))GetProcAddress(
        GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription");
    wchar_t *wide = win32_wide(name);
    if (describe && wide)
        describe(thread, wide);
    free(wide);
}

bool os_thread_start(OsThread *thread, const char *name, void (*run)(void *), void *context) {
    *thread = (OsThread){{NULL, CreateEventW(NULL, TRUE, FALSE, NULL)}, run, context};
    OsNativeThread *native = &thread->native;
    if (!native->has_finished)
        return false;
    native->handle = (HANDLE)_beginthreadex(NULL, STACK_SIZE, enter_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (native->handle)
        name_thread(native->handle, name);
    else
        CloseHandle(native->has_finished);
    return native->handle;
}

/* A thread cannot end while any DLL unloads, and that DLL may be what destroys a device. So it is
 * enough that its work is done: its code stays loaded. */
void os_thread_join(OsThread *thread) {
    HANDLE either[] = {thread->native.has_finished, thread->native.handle};
    if (!os_other_threads_are_gone())
        WaitForMultipleObjects(2, either, FALSE, INFINITE);
    CloseHandle(either[0]);
    CloseHandle(either[1]);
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

bool os_other_threads_are_gone(void) {
    return RtlDllShutdownInProgress();
}
