/* What each system provides for the code that all share. */
#ifndef HONE_OS_INTERNAL_H
#define HONE_OS_INTERNAL_H

#include <stdbool.h>
#include <stddef.h>

/* What a file is to hold: these bytes, or else those of the file `source`. */
typedef struct OsContent {
    const void *data;
    size_t size;
    const char *source;
    bool is_private;
} OsContent;

bool os_write_content(const char *path, OsContent content);

/* Makes one folder, whose parent exists. */
bool os_make_new_folder(const char *path, bool is_private);

/* How much of a path names a root, which cannot be made. */
size_t os_root_length(const char *path);

#endif
