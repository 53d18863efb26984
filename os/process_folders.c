#include "os/process.h"

#include "os/files.h"
#include "os/system.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *os_make_temporary_folder(void) {
    const char *parent = os_environment("TMPDIR");
    char *pattern = os_format("%s/hone-XXXXXX", parent ? parent : "/tmp");
    char *path = pattern && mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    free(pattern);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool os_remove_tree(const char *path) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

typedef struct Walk {
    size_t root_length;
    OsVisitor *visit;
    void *context;
} Walk;

typedef struct Ancestor {
    char *real_path;
    const struct Ancestor *parent;
} Ancestor;

static void report(const Walk *walk, const char *path, int error) {
    path += walk->root_length;
    walk->visit(path + (*path == '/'), error, walk->context);
}

static void visit_path(const Walk *walk, const char *path, const Ancestor *parent);

/* Returns an errno, or 0. The system's limit on paths bounds the recursion. */
static int visit_children(const Walk *walk, const char *folder, const Ancestor *self) {
    for (const Ancestor *above = self->parent; above; above = above->parent)
        if (os_path_is_within(above->real_path, self->real_path))
            return ELOOP;
    struct dirent **entries;
    int count = scandir(folder, &entries, is_child, alphasort), error = 0;
    if (count < 0)
        return errno;
    for (int i = 0; i < count; i++) {
        char *path = os_format("%s/%s", folder, entries[i]->d_name);
        if (path)
            visit_path(walk, path, self);
        else
            error = ENOMEM;
        free(path);
        free(entries[i]);
    }
    free(entries);
    return error;
}

static void visit_path(const Walk *walk, const char *path, const Ancestor *parent) {
    struct stat status;
    int error = stat(path, &status) == 0 ? 0 : errno;
    if (error || !S_ISDIR(status.st_mode)) {
        report(walk, path, error);
        return;
    }
    Ancestor self = {os_real_path(path), parent};
    error = self.real_path ? visit_children(walk, path, &self) : errno;
    if (error)
        report(walk, path, error);
    free(self.real_path);
}

void os_visit_files(const char *folder, OsVisitor *visit, void *context) {
    visit_path(&(Walk){strlen(folder), visit, context}, folder, NULL);
}
