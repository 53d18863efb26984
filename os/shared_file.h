/* A file that one user's processes hold open together, and read and write in parts. A function that
 * fails returns false and leaves the cause in errno. */
#ifndef HONE_OS_SHARED_FILE_H
#define HONE_OS_SHARED_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct OsSharedFile {
    intptr_t native;
} OsSharedFile;

/* Makes the file and its folder if need be, for this user only. One that another user could have
 * written is refused. On a read-only disk it opens, and writes fail. */
bool os_shared_open(OsSharedFile *file, const char *folder, const char *name);
void os_shared_close(OsSharedFile file);

/* Any number of threads may call these at once. A read that passes the end fails. */
bool os_shared_read(OsSharedFile file, uint64_t offset, void *data, size_t size);
bool os_shared_write(OsSharedFile file, uint64_t offset, const void *data, size_t size);

/* A lock among the openers of the file, which ends with its process and hinders no read. Fails with
 * EAGAIN if another has it. */
bool os_shared_try_lock(OsSharedFile file);
void os_shared_unlock(OsSharedFile file);

/* Opens and locks something that stands for a folder, and that leaves nothing behind once it is
 * unlocked and closed. Fails with EAGAIN if another has the lock. */
bool os_try_lock_folder(OsSharedFile *lock, const char *folder);

#endif
