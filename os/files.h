/* Files and folders. A function that fails returns false and leaves the cause in errno.
 * No write raises a signal, whether the pipe is closed or the file is past its size limit. */
#ifndef HONE_OS_FILES_H
#define HONE_OS_FILES_H

#include <stdbool.h>
#include <stddef.h>

#define OS_STANDARD_OUTPUT "/dev/stdout"
#define OS_STANDARD_INPUT "/dev/stdin"

typedef struct OsBytes {
    char *data; /* from malloc, so aligned for any type; data[size] is 0 */
    size_t size;
} OsBytes;

/* Reads a whole file or pipe. More than `max_size` bytes fail with EFBIG. */
bool os_read_file(const char *path, size_t max_size, OsBytes *bytes);

/* Replaces a file in one step: readers see the old content or the new, never a part. Links are
 * followed and permissions kept. A device or a pipe is written in place. */
bool os_write_file(const char *path, const void *data, size_t size);

/* Appends with one write, so that lines from several processes do not mix. Makes the file if it
 * is missing. A NULL path means standard error. */
bool os_append(const char *path, const void *data, size_t size);

/* Makes a folder and its missing parents. */
bool os_make_folders(const char *path);

/* Makes the folders above a file. */
bool os_make_parent_folders(const char *path);

bool os_is_folder(const char *path);
bool os_exists(const char *path);

/* The path made absolute against the working folder, from malloc; or NULL. It need not exist. */
char *os_absolute_path(const char *path);

#endif
