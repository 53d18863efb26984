#include "os/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

uint64_t os_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

uint32_t os_process_id(void) {
    return (uint32_t)getpid();
}

const char *os_environment(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

char *const *os_environment_entries(void) {
    static char *const none[] = {NULL};
    return environ ? environ : none;
}

bool os_is_privileged(void) {
    return getauxval(AT_SECURE) != 0;
}

char *os_executable_path(void) {
    return realpath("/proc/self/exe", NULL);
}

const char *os_executable_name(void) {
    const char *name = program_invocation_name;
    for (const char *letter = name; *letter; letter++)
        if (*letter == '/' || *letter == '\\')
            name = letter + 1;
    return name;
}

const char *os_error_text(int error) {
    return strerror(error);
}

char *os_vformat(const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *os_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = os_vformat(format, arguments);
    va_end(arguments);
    return text;
}
