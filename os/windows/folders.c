#include "os/process.h"

#include "os/files.h"
#include "os/input.h"
#include "os/internal.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

static DWORD ask_temporary_folder(const void *unused, wchar_t *buffer, DWORD size) {
    (void)unused;
    return GetTempPathW(size, buffer);
}

char *os_make_temporary_folder(void) {
    char *parent = win32_take_path(win32_ask(ask_temporary_folder, NULL));
    char *path = parent ? os_format("%shone-%lu-%llx", parent, (unsigned long)os_process_id(),
                                    (unsigned long long)os_now_ns())
                        : NULL;
    char *real = path && os_make_new_folder(path, true) ? os_real_path(path) : NULL;
    free(parent);
    free(path);
    return real;
}

void os_remove_temporary_folder(const char *path) {
    os_close_recording();
    os_remove_tree(path);
}

/* A link would take a privilege. */
bool os_link_file(const char *target, const char *link) {
    return os_copy_to_private_file(target, link);
}

static bool add_entry(const wchar_t *name, OsEntryAdder *add, void *context) {
    if (wcscmp(name, L".") == 0 || wcscmp(name, L"..") == 0)
        return true;
    char *utf8 = win32_utf8(name);
    bool is_added = utf8 && add(utf8, context);
    free(utf8);
    return is_added;
}

bool os_list_folder(const char *folder, OsEntryAdder *add, void *context) {
    char *pattern = os_format("%s/*", folder);
    wchar_t *wide = pattern ? win32_path(pattern) : NULL;
    WIN32_FIND_DATAW entry;
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    bool is_going = wide && win32_check(search != INVALID_HANDLE_VALUE), is_complete = false;
    while (is_going && add_entry(entry.cFileName, add, context)) {
        is_going = win32_check(FindNextFileW(search, &entry));
        is_complete = !is_going && GetLastError() == ERROR_NO_MORE_FILES;
    }
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    free(pattern);
    free(wide);
    return is_complete;
}

/* What stays behind shows when the folder is removed. */
static bool remove_child(const char *name, void *folder) {
    char *path = os_format("%s/%s", (const char *)folder, name);
    if (path)
        os_remove_tree(path);
    free(path);
    return true;
}

/* A deleted file stays until a program that is just ending has closed it. */
static BOOL remove_folder(const wchar_t *path) {
    for (int attempt = 1; !RemoveDirectoryW(path); attempt++) {
        if (attempt == 10 || GetLastError() != ERROR_DIR_NOT_EMPTY)
            return FALSE;
        Sleep(20);
    }
    return TRUE;
}

bool os_remove_tree(const char *path) {
    wchar_t *wide = win32_path(path);
    if (!wide)
        return false;
    DWORD attributes = GetFileAttributesW(wide);
    bool is_removed = win32_check(attributes != INVALID_FILE_ATTRIBUTES);
    if (is_removed) {
        bool is_folder = attributes & FILE_ATTRIBUTE_DIRECTORY;
        if (attributes & FILE_ATTRIBUTE_READONLY)
            SetFileAttributesW(wide, FILE_ATTRIBUTE_NORMAL);
        if (is_folder && !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
            os_list_folder(path, remove_child, (void *)path);
        is_removed = win32_check(is_folder ? remove_folder(wide) : DeleteFileW(wide));
    }
    free(wide);
    return is_removed;
}
