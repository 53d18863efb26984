#include "os/process.h"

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

/* Each level lengthens the path, so the system's limit on paths bounds the recursion. */
static void visit_folder(const char *folder, size_t root_length, OsVisitor *visit, void *context) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_child, alphasort);
    if (count < 0) {
        visit(folder + root_length + (folder[root_length] == '/'), errno, context);
        return;
    }
    for (int i = 0; i < count; i++) {
        char *path = os_format("%s/%s", folder, entries[i]->d_name);
        struct stat status;
        if (!path)
            visit(entries[i]->d_name, ENOMEM, context);
        else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            visit_folder(path, root_length, visit, context);
        else
            visit(path + root_length + 1, 0, context);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

void os_visit_files(const char *folder, OsVisitor *visit, void *context) {
    visit_folder(folder, strlen(folder), visit, context);
}
