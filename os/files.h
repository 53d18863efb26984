/* Files and folders. A function that fails returns false and leaves the cause in errno.
 * No write raises a signal, whether the pipe is closed or the file is past its size limit.
 * Every system takes '/' between a path's parts, and the paths that are made here have it. */
#ifndef HONE_OS_FILES_H
#define HONE_OS_FILES_H

#include "os/native.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OS_STANDARD_OUTPUT "/dev/stdout"
#define OS_STANDARD_INPUT "/dev/stdin"

typedef struct OsBytes {
    char *data; /* from malloc, so aligned for any type; data[size] is 0 */
    size_t size;
} OsBytes;

/* Reads a whole file or pipe. More than `max_size` bytes fail with EFBIG. */
bool os_read_file(const char *path, size_t max_size, OsBytes *bytes);

/* Reads a file or pipe of any size. A consumer that returns false sets errno, and ends it. */
typedef bool OsConsumer(const char *data, size_t size, void *context);
bool os_read_pieces(const char *path, OsConsumer *consume, void *context);

/* Replaces a file in one step: readers see the old content or the new, never a part. Links are
 * followed, POSIX permissions kept, and a read-only file is refused. A device or a pipe is written
 * in place. */
bool os_write_file(const char *path, const void *data, size_t size);

/* The same for a program's values or code. The file is for its owner only, whatever it was before,
 * and so are the missing folders above it, which are made. */
bool os_write_private_file(const char *path, const void *data, size_t size);
bool os_copy_to_private_file(const char *from, const char *to);

/* Whether those may be expected to work. Changes nothing. */
bool os_can_write_file(const char *path);

/* Appends with one write, so that lines from several processes do not mix. Makes the file if it
 * is missing, and leaves it for its owner only: logs and profiles hold a program's values. A NULL
 * path means standard error, or the debugger in a program that has none. */
bool os_append(const char *path, const void *data, size_t size);

/* Appends as os_append does, and tells where the data went: -1 in a pipe or a device. */
bool os_append_at(const char *path, const void *data, size_t size, int64_t *offset);

/* Overwrites a part of a file, if that still holds `old`. */
bool os_overwrite(const char *path, int64_t offset, const void *old, const void *data, size_t size);

/* Makes a folder and its missing parents: for everyone, or for their owner only. */
bool os_make_folders(const char *path);
bool os_make_private_folders(const char *path);

/* Makes the folders above a file. */
bool os_make_parent_folders(const char *path);

bool os_is_folder(const char *path);
bool os_is_regular_file(const char *path);
bool os_is_same_file(const char *path, const char *other_path);
bool os_exists(const char *path);

/* Changes when the file is written or replaced, even with the same bytes, once a tick of the file
 * system's clock has passed. 0 if there is no such file. */
uint64_t os_file_stamp(const char *path);

/* The path made absolute against the working folder, from malloc; or NULL. It need not exist. */
char *os_absolute_path(const char *path);

/* The absolute path without links of something that exists, from malloc; or NULL. */
char *os_real_path(const char *path);

/* What follows the path's last separator. */
const char *os_file_name(const char *path);

/* Of two real paths, whether the first is the second or lies below it. */
bool os_path_is_within(const char *path, const char *folder);

#endif
