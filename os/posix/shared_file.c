#include "os/shared_file.h"

#include "os/files.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Opening must not follow a link that someone has planted, or wait for a pipe's other end. */
static int open_or_create(const char *folder, const char *path) {
    const int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    int file = open(path, flags | O_RDWR | O_CREAT, 0600);
    if (file < 0 && errno == ENOENT && os_make_parent_folders(folder) &&
        (mkdir(folder, 0700) == 0 || errno == EEXIST))
        file = open(path, flags | O_RDWR | O_CREAT, 0600);
    if (file >= 0)
        return file;
    int error = errno;
    file = open(path, flags | O_RDONLY);
    errno = error;
    return file;
}

static bool is_private(int file) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    errno = EPERM;
    return S_ISREG(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & 0022) &&
           (!(status.st_mode & 0077) || fchmod(file, status.st_mode & 0700) == 0);
}

bool os_shared_open(OsSharedFile *file, const char *folder, const char *name) {
    char *path = os_format("%s/%s", folder, name);
    int opened = path ? open_or_create(folder, path) : -1;
    free(path);
    if (opened < 0)
        return false;
    if (!is_private(opened)) {
        int error = errno;
        close(opened);
        errno = error;
        return false;
    }
    file->native = opened;
    return true;
}

void os_shared_close(OsSharedFile file) {
    close((int)file.native);
}

bool os_shared_read(OsSharedFile file, uint64_t offset, void *data, size_t size) {
    errno = ENODATA;
    return pread((int)file.native, data, size, (off_t)offset) == (ssize_t)size;
}

bool os_shared_write(OsSharedFile file, uint64_t offset, const void *data, size_t size) {
    /* Past this limit, SIGXFSZ would kill the program. */
    struct rlimit limit;
    errno = EFBIG;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || offset + size > limit.rlim_cur)
        return false;
    errno = ENOSPC;
    return pwrite((int)file.native, data, size, (off_t)offset) == (ssize_t)size;
}

bool os_shared_try_lock(OsSharedFile file) {
    return flock((int)file.native, LOCK_EX | LOCK_NB) == 0;
}

void os_shared_unlock(OsSharedFile file) {
    flock((int)file.native, LOCK_UN);
}

bool os_try_lock_folder(OsSharedFile *lock, const char *folder) {
    lock->native = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock->native < 0)
        return false;
    if (os_shared_try_lock(*lock))
        return true;
    int error = errno;
    os_shared_close(*lock);
    errno = error;
    return false;
}
