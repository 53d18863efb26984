#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct Walk {
    size_t root_length;
    OsVisitor *visit;
    void *context;
} Walk;

typedef struct Ancestor {
    char *real_path;
    const struct Ancestor *parent;
} Ancestor;

typedef struct Children {
    const char *folder;
    char **paths;
    size_t count, capacity;
} Children;

static bool add_child(const char *name, void *context) {
    Children *children = context;
    if (children->count == children->capacity) {
        children->capacity = 2 * children->capacity + 16;
        char **grown = realloc(children->paths, children->capacity * sizeof *grown);
        if (!grown)
            return false;
        children->paths = grown;
    }
    char *path = os_format("%s/%s", children->folder, name);
    if (path)
        children->paths[children->count++] = path;
    return path;
}

static int by_path(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void report(const Walk *walk, const char *path, int error) {
    path += walk->root_length;
    walk->visit(*path == '/' ? path + 1 : path, error, walk->context);
}

static void visit_path(const Walk *walk, const char *path, const Ancestor *parent);

/* Returns an errno, or 0. The system's limit on paths bounds the recursion. */
static int visit_children(const Walk *walk, const char *folder, const Ancestor *self) {
    for (const Ancestor *above = self->parent; above; above = above->parent)
        if (os_path_is_within(above->real_path, self->real_path))
            return ELOOP;
    Children children = {.folder = folder};
    int error = os_list_folder(folder, add_child, &children) ? 0 : errno;
    if (children.count)
        qsort(children.paths, children.count, sizeof *children.paths, by_path);
    for (size_t i = 0; i < children.count; i++) {
        visit_path(walk, children.paths[i], self);
        free(children.paths[i]);
    }
    free(children.paths);
    return error;
}

static void visit_path(const Walk *walk, const char *path, const Ancestor *parent) {
    int error = os_exists(path) ? 0 : errno;
    if (error || !os_is_folder(path)) {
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
