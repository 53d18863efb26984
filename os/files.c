#include "os/files.h"

#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes `file`, keeping the first error. */
static bool close_after(int file, bool succeeded) {
    int error = errno;
    bool closed = close(file) == 0;
    if (!succeeded)
        errno = error;
    return succeeded && closed;
}

static bool read_to_end(int file, size_t expected_size, size_t max_size, OsBytes *bytes) {
    size_t capacity = 0;
    for (;;) {
        if (expected_size > max_size || bytes->size > max_size) {
            errno = EFBIG;
            return false;
        }
        if (bytes->size == capacity) {
            capacity = capacity ? 2 * capacity : expected_size + 512;
            char *grown = realloc(bytes->data, capacity);
            if (!grown)
                return false;
            bytes->data = grown;
        }
        ssize_t count = read(file, bytes->data + bytes->size, capacity - bytes->size);
        if (count == 0) {
            bytes->data[bytes->size] = 0;
            return true;
        }
        if (count > 0)
            bytes->size += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
}

bool os_read_file(const char *path, size_t max_size, OsBytes *bytes) {
    *bytes = (OsBytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat status;
    size_t size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (close_after(file, read_to_end(file, size, max_size, bytes)))
        return true;
    free(bytes->data);
    *bytes = (OsBytes){0};
    return false;
}

static bool write_all(int file, const char *data, size_t size) {
    while (size > 0) {
        ssize_t count = write(file, data, size);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            data += count;
            size -= (size_t)count;
        }
    }
    return true;
}

/* SIGPIPE and SIGXFSZ would kill the program that the layer is a guest in. */
static bool write_without_signals(int file, const void *data, size_t size) {
    sigset_t signals, previous;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
    bool written = write_all(file, data, size);
    int error = errno;
    if (!written && (error == EPIPE || error == EFBIG))
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = error;
    return written;
}

static bool open_and_write(const char *path, int flags, const void *data, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    return file >= 0 && close_after(file, write_without_signals(file, data, size));
}

static bool write_and_rename(const char *path, const struct stat *old, const void *data,
                             size_t size) {
    char *temporary =
        os_format("%s.%ld-%llx.tmp", path, (long)gettid(), (unsigned long long)os_now_ns());
    if (!temporary)
        return false;
    bool written = open_and_write(temporary, O_CREAT | O_EXCL, data, size);
    if (written && old)
        chmod(temporary, old->st_mode & 0777);
    written = written && rename(temporary, path) == 0;
    if (!written) {
        int error = errno;
        unlink(temporary);
        errno = error;
    }
    free(temporary);
    return written;
}

bool os_write_file(const char *path, const void *data, size_t size) {
    struct stat old;
    if (stat(path, &old) != 0)
        return write_and_rename(path, NULL, data, size);
    if (!S_ISREG(old.st_mode))
        return open_and_write(path, 0, data, size);
    char *target = realpath(path, NULL);
    bool written = target && write_and_rename(target, &old, data, size);
    free(target);
    return written;
}

bool os_append(const char *path, const void *data, size_t size) {
    if (!path)
        return write_without_signals(STDERR_FILENO, data, size);
    return open_and_write(path, O_CREAT | O_APPEND, data, size);
}

static bool make_folder(const char *path) {
    if (os_is_folder(path) || mkdir(path, 0777) == 0)
        return true;
    if (errno != EEXIST)
        return false;
    bool made_meanwhile = os_is_folder(path);
    errno = ENOTDIR;
    return made_meanwhile;
}

bool os_make_parent_folders(const char *path) {
    char *prefix = strdup(path);
    if (!prefix)
        return false;
    bool made = true;
    for (char *end = prefix; made && *end; end++) {
        if (*end == '/' && end > prefix) {
            *end = 0;
            made = make_folder(prefix);
            *end = '/';
        }
    }
    free(prefix);
    return made;
}

bool os_make_folders(const char *path) {
    return os_make_parent_folders(path) && make_folder(path);
}

bool os_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool os_exists(const char *path) {
    return access(path, F_OK) == 0;
}

char *os_absolute_path(const char *path) {
    if (path[0] == '/')
        return strdup(path);
    char *folder = getcwd(NULL, 0);
    char *absolute = folder ? os_format("%s/%s", folder, path) : NULL;
    free(folder);
    return absolute;
}
