#include "os/files.h"

#include "os/internal.h"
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

/* Standard input may be a socket, which cannot be opened by name. */
static int open_to_read(const char *path) {
    return strcmp(path, OS_STANDARD_INPUT) == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_CLOEXEC);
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
    int file = open_to_read(path);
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

bool os_read_pieces(const char *path, OsConsumer *consume, void *context) {
    int file = open_to_read(path);
    if (file < 0)
        return false;
    char piece[1 << 16];
    ssize_t count;
    do
        count = read(file, piece, sizeof piece);
    while (count > 0 ? consume(piece, (size_t)count, context) : count < 0 && errno == EINTR);
    return close_after(file, count == 0);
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

static bool write_piece(const char *data, size_t size, void *file) {
    return write_without_signals(*(int *)file, data, size);
}

static bool fill_and_close(int file, OsContent content) {
    return file >= 0 &&
           close_after(file, content.source
                                 ? os_read_pieces(content.source, write_piece, &file)
                                 : write_without_signals(file, content.data, content.size));
}

static mode_t permitted(mode_t mode, bool is_private) {
    return mode & (is_private ? 0700 : 0777);
}

static bool open_and_write(const char *path, int flags, OsContent content) {
    mode_t mode = permitted(0666, content.is_private);
    return fill_and_close(open(path, O_WRONLY | O_CLOEXEC | flags, mode), content);
}

/* From malloc, and ending in a slash. */
static char *folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? strndup(path, (size_t)(slash + 1 - path)) : strdup("./");
}

/* The temporary file's name owes nothing to the path, which may be as long as the system allows. */
static bool write_and_rename(int folder, const char *path, const struct stat *old,
                             OsContent content) {
    char name[64];
    snprintf(name, sizeof name, ".hone-%ld-%llx.tmp", (long)gettid(),
             (unsigned long long)os_now_ns());
    mode_t mode = permitted(old ? old->st_mode : 0666, content.is_private);
    int file = openat(folder, name, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mode);
    if (file >= 0 && old) {
        (void)!fchown(file, old->st_uid, old->st_gid);
        fchmod(file, mode);
    }
    if (fill_and_close(file, content) && renameat(folder, name, AT_FDCWD, path) == 0)
        return true;
    int error = errno;
    unlinkat(folder, name, 0);
    errno = error;
    return false;
}

/* Ctrl-C and its like wait until the temporary file is gone. */
static bool replace(const char *path, const struct stat *old, OsContent content) {
    char *folder_path = folder_of(path);
    int folder = folder_path ? open(folder_path, O_PATH | O_CLOEXEC) : -1;
    free(folder_path);
    if (folder < 0)
        return false;
    sigset_t interruptions, previous;
    sigemptyset(&interruptions);
    sigaddset(&interruptions, SIGINT);
    sigaddset(&interruptions, SIGTERM);
    sigaddset(&interruptions, SIGHUP);
    sigaddset(&interruptions, SIGQUIT);
    pthread_sigmask(SIG_BLOCK, &interruptions, &previous);
    bool written = close_after(folder, write_and_rename(folder, path, old, content));
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return written;
}

/* Renaming would replace a read-only file, and the system lets root write to one. */
static bool is_writable(const char *path, const struct stat *status) {
    errno = S_ISDIR(status->st_mode) ? EISDIR : EACCES;
    return !S_ISDIR(status->st_mode) && (status->st_mode & 0222) && access(path, W_OK) == 0;
}

bool os_write_content(const char *path, OsContent content) {
    struct stat old, entry;
    bool is_link = lstat(path, &entry) == 0 && S_ISLNK(entry.st_mode);
    if (stat(path, &old) != 0)
        return is_link ? open_and_write(path, O_CREAT, content) : replace(path, NULL, content);
    if (!is_writable(path, &old))
        return false;
    if (!S_ISREG(old.st_mode))
        return open_and_write(path, 0, content);
    char *target = is_link ? os_real_path(path) : strdup(path);
    bool written = target && replace(target, &old, content);
    free(target);
    return written;
}

bool os_can_write_file(const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists ? !is_writable(path, &old) : errno != ENOENT || !*path)
        return false;
    if (exists && !S_ISREG(old.st_mode))
        return true;
    char *folder = folder_of(path);
    bool can = folder && access(folder, W_OK) == 0;
    free(folder);
    return can;
}

static void shut_others_out(int file) {
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & 0077)
        fchmod(file, permitted(status.st_mode, true));
}

bool os_append(const char *path, const void *data, size_t size) {
    int64_t offset;
    return path ? os_append_at(path, data, size, &offset)
                : write_without_signals(STDERR_FILENO, data, size);
}

bool os_append_at(const char *path, const void *data, size_t size, int64_t *offset) {
    int file = open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_APPEND, 0600);
    if (file < 0)
        return false;
    if (strcmp(path, OS_STANDARD_OUTPUT) != 0)
        shut_others_out(file);
    bool written = write_without_signals(file, data, size);
    off_t end = written ? lseek(file, 0, SEEK_CUR) : -1;
    *offset = end >= (off_t)size ? end - (off_t)size : -1;
    return close_after(file, written);
}

bool os_overwrite(const char *path, int64_t offset, const void *old, const void *data,
                  size_t size) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    char *held = malloc(size);
    bool written = held && pread(file, held, size, (off_t)offset) == (ssize_t)size &&
                   memcmp(held, old, size) == 0 && lseek(file, (off_t)offset, SEEK_SET) >= 0 &&
                   write_without_signals(file, data, size);
    free(held);
    return close_after(file, written);
}

bool os_make_new_folder(const char *path, bool is_private) {
    return mkdir(path, permitted(0777, is_private)) == 0;
}

size_t os_root_length(const char *path) {
    return *path == '/';
}

bool os_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool os_is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool os_is_same_file(const char *path, const char *other_path) {
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

uint64_t os_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (uint64_t)status.st_ctim.tv_sec * 1000000000u + (uint64_t)status.st_ctim.tv_nsec;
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

char *os_real_path(const char *path) {
    return realpath(path, NULL);
}
