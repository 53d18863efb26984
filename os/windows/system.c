#include "os/system.h"

#include "os/files.h"
#include "os/threads.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

uint64_t os_now_ns(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    uint64_t ticks = (uint64_t)now.QuadPart, per_second = (uint64_t)rate.QuadPart;
    return ticks / per_second * 1000000000u + ticks % per_second * 1000000000u / per_second;
}

uint32_t os_process_id(void) {
    return GetCurrentProcessId();
}

typedef struct Lasting {
    struct Lasting *older;
    char *text;
} Lasting;

/* Takes text from malloc, or NULL, and returns the one copy of it that is never freed. */
static const char *lasting(char *text) {
    static OsMutex lock = OS_MUTEX_INIT;
    static Lasting *newest;
    if (!text)
        return NULL;
    os_lock(&lock);
    Lasting *known = newest;
    while (known && strcmp(known->text, text) != 0)
        known = known->older;
    Lasting *added = known ? NULL : malloc(sizeof *added);
    if (added) {
        *added = (Lasting){newest, text};
        known = newest = added;
    } else {
        free(text);
    }
    os_unlock(&lock);
    return known ? known->text : NULL;
}

static DWORD ask_variable(const void *name, wchar_t *buffer, DWORD size) {
    return GetEnvironmentVariableW(name, buffer, size);
}

const char *os_environment(const char *name) {
    wchar_t *wide_name = win32_wide(name);
    wchar_t *value = wide_name ? win32_ask(ask_variable, wide_name) : NULL;
    const char *text = value ? lasting(win32_utf8(value)) : NULL;
    free(wide_name);
    free(value);
    return text;
}

void os_visit_variables(OsNameVisitor *visit, void *context) {
    wchar_t *entries = GetEnvironmentStringsW();
    for (const wchar_t *entry = entries; entry && *entry; entry += wcslen(entry) + 1) {
        char *name = win32_utf8(entry);
        size_t length = 0;
        for (; name && name[length] && name[length] != '='; length++)
            if (name[length] >= 'a' && name[length] <= 'z')
                name[length] += 'A' - 'a';
        if (name)
            visit(name, length, context);
        free(name);
    }
    if (entries)
        FreeEnvironmentStringsW(entries);
}

const char *os_home_folder(void) {
    return os_environment("USERPROFILE");
}

char *os_user_data_path(const char *relative_path) {
    const char *folder = os_environment("LOCALAPPDATA");
    errno = ENOENT;
    return folder ? os_format("%s/%s", folder, relative_path) : NULL;
}

char *os_user_cache_path(const char *relative_path) {
    return os_user_data_path(relative_path);
}

static bool take_if_file(const wchar_t *path, bool is_on, void *context) {
    char *candidate = is_on ? win32_utf8(path) : NULL, **found = context;
    if (candidate && os_is_regular_file(candidate))
        *found = candidate;
    else
        free(candidate);
    return !*found;
}

/* The order, and the distrust of the user's key, are those of Khronos's layers. vkconfig writes to
 * the 64-bit view only. */
char *os_vkconfig_settings_path(void) {
    static const wchar_t key[] = WIN32_VULKAN_KEY L"Settings";
    char *found = NULL;
    win32_visit_registered(HKEY_LOCAL_MACHINE, key, KEY_WOW64_64KEY, take_if_file, &found);
    if (!found && !win32_is_elevated())
        win32_visit_registered(HKEY_CURRENT_USER, key, 0, take_if_file, &found);
    errno = ENOENT;
    return found;
}

/* An elevated process is still its user's own. */
bool os_is_privileged(void) {
    return false;
}

static DWORD ask_module_path(const void *module, wchar_t *buffer, DWORD size) {
    return GetModuleFileNameW((HMODULE)module, buffer, size);
}

char *os_executable_path(void) {
    char *path = win32_take_path(win32_ask(ask_module_path, NULL));
    char *real = path ? os_real_path(path) : NULL;
    free(path);
    return real;
}

static HMODULE library_of(OsFunction function) {
    const wchar_t *address;
    memcpy(&address, &function, sizeof address);
    HMODULE library;
    DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    return GetModuleHandleExW(flags, address, &library) ? library : NULL;
}

char *os_library_path(OsFunction function) {
    HMODULE library = library_of(function);
    return library ? win32_take_path(win32_ask(ask_module_path, library)) : NULL;
}

OsFunction os_function_beside(OsFunction function, const char *name) {
    HMODULE library = library_of(function);
    return library ? (OsFunction)GetProcAddress(library, name) : NULL;
}

const char *os_executable_name(void) {
    const char *path = lasting(win32_take_path(win32_ask(ask_module_path, NULL)));
    return path ? os_file_name(path) : "";
}

bool os_ends_without_notice(void) {
    return wcsstr(GetCommandLineW(), L" --type=gpu-process") != NULL;
}

bool os_is_same_name(const char *name, size_t length, const char *other) {
    char *whole = os_format("%.*s", (int)length, name);
    wchar_t *left = whole ? win32_wide(whole) : NULL, *right = win32_wide(other);
    bool is_same = left && right && CompareStringOrdinal(left, -1, right, -1, TRUE) == CSTR_EQUAL;
    free(whole);
    free(left);
    free(right);
    return is_same;
}

const char *os_error_text(int error) {
    return strerror(error);
}
