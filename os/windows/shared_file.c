#include "os/shared_file.h"

#include "os/files.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>

/* Windows's locks keep others from the bytes that they cover, so this one is past any content. */
#define LOCKED_BYTE (UINT64_C(1) << 62)

static HANDLE handle_of(OsSharedFile file) {
    return (HANDLE)file.native; /* NOLINT(performance-no-int-to-ptr) */
}

static OVERLAPPED place_at(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

bool os_shared_open(OsSharedFile *file, const char *folder, const char *name) {
    char *path = os_make_private_folders(folder) ? os_format("%s/%s", folder, name) : NULL;
    if (!path)
        return false;
    HANDLE opened = win32_open_private(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    if (!opened)
        opened = win32_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    free(path);
    file->native = (intptr_t)opened;
    return opened != NULL;
}

void os_shared_close(OsSharedFile file) {
    CloseHandle(handle_of(file));
}

bool os_shared_read(OsSharedFile file, uint64_t offset, void *data, size_t size) {
    OVERLAPPED place = place_at(offset);
    DWORD count;
    errno = EIO;
    return win32_check(ReadFile(handle_of(file), data, (DWORD)size, &count, &place)) &&
           count == size;
}

bool os_shared_write(OsSharedFile file, uint64_t offset, const void *data, size_t size) {
    OVERLAPPED place = place_at(offset);
    DWORD count;
    errno = ENOSPC;
    return win32_check(WriteFile(handle_of(file), data, (DWORD)size, &count, &place)) &&
           count == size;
}

bool os_shared_try_lock(OsSharedFile file) {
    OVERLAPPED place = place_at(LOCKED_BYTE);
    if (LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                   &place))
        return true;
    errno = GetLastError() == ERROR_LOCK_VIOLATION ? EAGAIN : EIO;
    return false;
}

void os_shared_unlock(OsSharedFile file) {
    OVERLAPPED place = place_at(LOCKED_BYTE);
    UnlockFileEx(handle_of(file), 0, 1, 0, &place);
}

/* A folder cannot be locked, so this is a file in it that only one may have open. */
bool os_try_lock_folder(OsSharedFile *lock, const char *folder) {
    char *path = os_format("%s/hone.lock", folder);
    wchar_t *wide = path ? win32_path(path) : NULL;
    free(path);
    if (!wide)
        return false;
    HANDLE opened =
        CreateFileW(wide, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    DWORD error = GetLastError();
    free(wide);
    lock->native = (intptr_t)opened;
    /* Access is denied while the last holder's file is being deleted. */
    errno = error == ERROR_SHARING_VIOLATION || error == ERROR_ACCESS_DENIED ? EAGAIN : EIO;
    return opened != INVALID_HANDLE_VALUE;
}
