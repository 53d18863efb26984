/* Between this interface's UTF-8 and errno, and Windows's UTF-16 and error codes. */
#ifndef HONE_OS_WINDOWS_WIN32_H
#define HONE_OS_WINDOWS_WIN32_H

#include <stdbool.h>
#include <windows.h>

/* Nothing that Hone has open keeps another program from a file. */
#define WIN32_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Each returns memory from malloc, or NULL with the cause in errno. */
wchar_t *win32_wide(const char *text);
char *win32_utf8(const wchar_t *text);

/* Absolute, with backslashes. */
wchar_t *win32_full_path(const char *path);

/* The same in the form that may exceed MAX_PATH, if it needs that. */
wchar_t *win32_path(const char *path);

/* The reverse of either, with slashes. Frees `path`, which may be NULL. */
char *win32_take_path(wchar_t *path);

/* The result of a call that fills a buffer and returns the length, or else the size it needs. */
typedef DWORD Win32Query(const void *subject, wchar_t *buffer, DWORD size);
wchar_t *win32_ask(Win32Query *query, const void *subject);

/* CreateFile, or NULL with the cause in errno. With the second, a new file is this user's only. */
HANDLE win32_open(const char *path, DWORD access, DWORD disposition, DWORD flags);
HANDLE win32_open_private(const char *path, DWORD access, DWORD disposition);

/* Rights that admit this user and no other. The result points into `storage`; NULL on failure. */
typedef struct Win32Privacy {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    DWORD list[(sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE) / sizeof(DWORD)];
} Win32Privacy;
SECURITY_ATTRIBUTES *win32_private_rights(Win32Privacy *storage);

/* Each returns whether there was no error, and sets errno if there was. */
bool win32_check(BOOL succeeded);
bool win32_check_code(DWORD error);

/* As the Vulkan loader judges it. */
bool win32_is_elevated(void);

/* Calls `visit` for each path that a key below Software\Khronos\Vulkan lists, and tells it whether
 * the entry is switched on. Stops when it returns false. `view` is a KEY_WOW64 flag, or 0. */
typedef bool Win32PathVisitor(const wchar_t *path, bool is_on, void *context);
void win32_visit_registered(HKEY hive, const wchar_t *key, REGSAM view, Win32PathVisitor *visit,
                            void *context);

#define WIN32_VULKAN_KEY L"SOFTWARE\\Khronos\\Vulkan\\"

#endif
