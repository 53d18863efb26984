/* Preloaded into a program: gives the layer, and nothing else, the processor time of its thread or
 * of its process for a clock. A profile's times then leave out the waits for a core. */
#include <dlfcn.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *time) {
    Dl_info caller;
    if (clock == CLOCK_MONOTONIC && dladdr(__builtin_return_address(0), &caller) &&
        strstr(caller.dli_fname, "libVkLayer_hone"))
        clock = CHOSEN_CLOCK;
    return (int)syscall(SYS_clock_gettime, clock, time);
}
