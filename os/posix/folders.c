#include "os/process.h"

#include "os/internal.h"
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

bool os_list_folder(const char *folder, OsEntryAdder *add, void *context) {
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(stream);
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                       add(entry->d_name, context)));
    int error = errno;
    closedir(stream);
    errno = error;
    return !error;
}
