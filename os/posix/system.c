#include "os/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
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

void os_visit_variables(OsNameVisitor *visit, void *context) {
    for (char **entry = environ; entry && *entry; entry++)
        visit(*entry, strcspn(*entry, "="), context);
}

const char *os_home_folder(void) {
    return os_environment("HOME");
}

static char *user_path(const char *variable, const char *in_home, const char *relative_path) {
    const char *folder = os_environment(variable), *home = os_home_folder();
    if (folder)
        return os_format("%s/%s", folder, relative_path);
    errno = ENOENT;
    return home ? os_format("%s/%s/%s", home, in_home, relative_path) : NULL;
}

char *os_user_data_path(const char *relative_path) {
    return user_path("XDG_DATA_HOME", ".local/share", relative_path);
}

char *os_user_cache_path(const char *relative_path) {
    return user_path("XDG_CACHE_HOME", ".cache", relative_path);
}

char *os_vkconfig_settings_path(void) {
    return os_user_data_path("vulkan/settings.d/vk_layer_settings.txt");
}

bool os_is_privileged(void) {
    return getauxval(AT_SECURE) != 0;
}

char *os_executable_path(void) {
    return realpath("/proc/self/exe", NULL);
}

char *os_library_path(OsFunction function) {
    void *address;
    memcpy(&address, &function, sizeof address);
    Dl_info library;
    return dladdr(address, &library) ? strdup(library.dli_fname) : NULL;
}

OsFunction os_function_beside(OsFunction function, const char *name) {
    char *path = os_library_path(function);
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    free(path);
    if (!library)
        return NULL;
    void *address = dlsym(library, name);
    dlclose(library);
    memcpy(&function, &address, sizeof function);
    return function;
}

static char executable_name[NAME_MAX + 1];

/* Chromium and its like replace their name with their whole command line. */
static size_t length_without_arguments(const char *title) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    if (length > 0 && strncmp(title, path, (size_t)length) == 0 &&
        (!title[length] || title[length] == ' '))
        return (size_t)length;
    const char *option = strstr(title, " --");
    return option ? (size_t)(option - title) : strlen(title);
}

static void find_executable_name(void) {
    const char *name = program_invocation_name, *end = name + length_without_arguments(name);
    for (const char *letter = name; letter < end; letter++)
        if (*letter == '/' || *letter == '\\')
            name = letter + 1;
    snprintf(executable_name, sizeof executable_name, "%.*s", (int)(end - name), name);
}

const char *os_executable_name(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_executable_name);
    return executable_name;
}

bool os_ends_without_notice(void) {
    return strstr(program_invocation_name, " --type=gpu-process") != NULL;
}

bool os_is_same_name(const char *name, size_t length, const char *other) {
    return strlen(other) == length && memcmp(name, other, length) == 0;
}

const char *os_error_text(int error) {
    return strerror(error);
}
