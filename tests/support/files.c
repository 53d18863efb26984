#include "files.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fflush(stdout);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        die("out of memory");
    return memory;
}

void *grow_by_one(void *items, size_t count, size_t size) {
    void *grown = reallocarray(items, count + 1, size);
    if (!grown)
        die("out of memory");
    return grown;
}

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text;
    if (vasprintf(&text, pattern, arguments) < 0)
        die("out of memory");
    va_end(arguments);
    return text;
}

void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0)
        die("cannot read %s: %s", path, strerror(errno));
    rewind(file);
    char *bytes = allocate((size_t)length + 1, 1);
    if (fread(bytes, 1, (size_t)length, file) != (size_t)length)
        die("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (size)
        *size = (size_t)length;
    return bytes;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        die("cannot write %s: %s", path, strerror(errno));
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

Paths find_files(char *const *roots, const char *pattern) {
    Paths paths = {0};
    FTS *walk = fts_open(roots, FTS_LOGICAL, compare_names);
    if (!walk)
        die("cannot list files: %s", strerror(errno));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR)
            die("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
        if (entry->fts_info != FTS_F || fnmatch(pattern, entry->fts_name, FNM_EXTMATCH) != 0)
            continue;
        paths.items = grow_by_one(paths.items, paths.count, sizeof *paths.items);
        paths.items[paths.count++] = format("%s", entry->fts_path);
    }
    fts_close(walk);
    return paths;
}

void paths_free(Paths *paths) {
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (Paths){0};
}
