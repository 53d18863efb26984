#include "os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13, /* a new folder must have room for an 8.3 name */
    LONGEST_VALUE_NAME = 16383
};

static const wchar_t long_prefix[] = L"\\\\?\\", long_share_prefix[] = L"\\\\?\\UNC\\";

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_ENVVAR_NOT_FOUND:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH:
        return ENOEXEC;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
        return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_CANT_RESOLVE_FILENAME:
        return ELOOP;
    default:
        return EIO;
    }
}

bool win32_check_code(DWORD error) {
    if (error)
        errno = errno_of(error);
    return !error;
}

bool win32_check(BOOL succeeded) {
    if (!succeeded)
        errno = errno_of(GetLastError());
    return succeeded;
}

wchar_t *win32_wide(const char *text) {
    int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = win32_check(size) ? calloc((size_t)size, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    return wide;
}

char *win32_utf8(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = win32_check(size) ? malloc((size_t)size) : NULL;
    if (utf8)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, size, NULL, NULL);
    return utf8;
}

wchar_t *win32_ask(Win32Query *query, const void *subject) {
    for (DWORD size = MAX_PATH;; size *= 2) {
        wchar_t *buffer = calloc(size, sizeof *buffer);
        if (!buffer)
            return NULL;
        DWORD length = query(subject, buffer, size);
        if (win32_check(length > 0) && length < size)
            return buffer;
        free(buffer);
        if (!length)
            return NULL;
    }
}

static DWORD ask_full_path(const void *path, wchar_t *buffer, DWORD size) {
    return GetFullPathNameW(path, size, buffer, NULL);
}

wchar_t *win32_full_path(const char *path) {
    errno = ENOENT;
    wchar_t *given = *path ? win32_wide(path) : NULL;
    wchar_t *full = given ? win32_ask(ask_full_path, given) : NULL;
    free(given);
    return full;
}

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

wchar_t *win32_path(const char *path) {
    wchar_t *full = win32_full_path(path);
    if (!full || wcslen(full) <= LONGEST_PLAIN_PATH || starts_with(full, long_prefix))
        return full;
    bool is_share = starts_with(full, L"\\\\");
    const wchar_t *prefix = is_share ? long_share_prefix : long_prefix;
    const wchar_t *rest = is_share ? full + 2 : full;
    wchar_t *prefixed = calloc(wcslen(prefix) + wcslen(rest) + 1, sizeof *prefixed);
    if (prefixed)
        wcscat(wcscpy(prefixed, prefix), rest);
    free(full);
    return prefixed;
}

char *win32_take_path(wchar_t *path) {
    if (!path)
        return NULL;
    wchar_t *start = path;
    if (starts_with(path, long_share_prefix)) {
        start += wcslen(long_share_prefix) - 2; /* room for a share's two backslashes */
        *start = L'\\';
    } else if (starts_with(path, long_prefix)) {
        start += wcslen(long_prefix);
    }
    for (wchar_t *at = start; (at = wcschr(at, L'\\'));)
        *at = L'/';
    char *utf8 = win32_utf8(start);
    free(path);
    return utf8;
}

static HANDLE open_with_rights(const char *path, DWORD access, DWORD disposition, DWORD flags,
                               SECURITY_ATTRIBUTES *rights) {
    wchar_t *wide = win32_path(path);
    if (!wide)
        return NULL;
    HANDLE file = CreateFileW(wide, access, WIN32_SHARE_ALL, rights, disposition, flags, NULL);
    bool is_open = win32_check(file != INVALID_HANDLE_VALUE);
    free(wide);
    return is_open ? file : NULL;
}

HANDLE win32_open(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    return open_with_rights(path, access, disposition, flags, NULL);
}

HANDLE win32_open_private(const char *path, DWORD access, DWORD disposition) {
    Win32Privacy storage;
    SECURITY_ATTRIBUTES *rights = win32_private_rights(&storage);
    return rights ? open_with_rights(path, access, disposition, 0, rights) : NULL;
}

/* An answer is one of the TOKEN_ structs that start with a SID_AND_ATTRIBUTES. */
typedef struct TokenAnswer {
    SID_AND_ATTRIBUTES identity;
    char room[SECURITY_MAX_SID_SIZE];
} TokenAnswer;

static bool ask_token(TOKEN_INFORMATION_CLASS question, TokenAnswer *answer) {
    HANDLE token;
    if (!win32_check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)))
        return false;
    DWORD size;
    bool is_known =
        win32_check(GetTokenInformation(token, question, answer, sizeof *answer, &size));
    CloseHandle(token);
    return is_known;
}

SECURITY_ATTRIBUTES *win32_private_rights(Win32Privacy *storage) {
    TokenAnswer user;
    ACL *list = (ACL *)storage->list;
    SECURITY_DESCRIPTOR *descriptor = &storage->descriptor;
    storage->attributes = (SECURITY_ATTRIBUTES){sizeof storage->attributes, descriptor, FALSE};
    bool is_made =
        ask_token(TokenUser, &user) &&
        win32_check(InitializeAcl(list, sizeof storage->list, ACL_REVISION) &&
                    AddAccessAllowedAceEx(list, ACL_REVISION,
                                          OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                                          FILE_ALL_ACCESS, user.identity.Sid) &&
                    InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION) &&
                    SetSecurityDescriptorDacl(descriptor, TRUE, list, FALSE) &&
                    SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED));
    return is_made ? &storage->attributes : NULL;
}

bool win32_is_elevated(void) {
    TokenAnswer level;
    return ask_token(TokenIntegrityLevel, &level) &&
           *GetSidSubAuthority(level.identity.Sid, 0) > SECURITY_MANDATORY_MEDIUM_RID;
}

void win32_visit_registered(HKEY hive, const wchar_t *key, REGSAM view, Win32PathVisitor *visit,
                            void *context) {
    HKEY list;
    if (RegOpenKeyExW(hive, key, 0, KEY_QUERY_VALUE | view, &list) != ERROR_SUCCESS)
        return;
    wchar_t *path = calloc(LONGEST_VALUE_NAME + 1, sizeof *path);
    for (DWORD index = 0; path; index++) {
        DWORD length = LONGEST_VALUE_NAME + 1, type = REG_NONE, is_off = 0, size = sizeof is_off;
        LONG error = RegEnumValueW(list, index, path, &length, NULL, &type, (BYTE *)&is_off, &size);
        if (error != ERROR_MORE_DATA &&
            (error || !visit(path, type == REG_DWORD && !is_off, context)))
            break;
    }
    free(path);
    RegCloseKey(list);
}
