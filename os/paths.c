#include "os/files.h"
#include "os/internal.h"
#include "os/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool make_folder(const char *path, bool is_private) {
    if (os_is_folder(path) || os_make_new_folder(path, is_private))
        return true;
    if (errno != EEXIST)
        return false;
    bool made_meanwhile = os_is_folder(path);
    errno = ENOTDIR;
    return made_meanwhile;
}

static bool make_parent_folders(const char *path, bool is_private) {
    char *prefix = os_format("%s", path);
    if (!prefix)
        return false;
    bool made = true;
    for (char *end = prefix + os_root_length(path); made && *end; end++) {
        if (strchr(OS_SEPARATORS, *end)) {
            *end = 0;
            made = make_folder(prefix, is_private);
            *end = '/';
        }
    }
    free(prefix);
    return made;
}

bool os_make_parent_folders(const char *path) {
    return make_parent_folders(path, false);
}

bool os_make_folders(const char *path) {
    return make_parent_folders(path, false) && make_folder(path, false);
}

bool os_make_private_folders(const char *path) {
    return make_parent_folders(path, true) && make_folder(path, true);
}

bool os_write_file(const char *path, const void *data, size_t size) {
    return os_write_content(path, (OsContent){.data = data, .size = size});
}

bool os_write_private_file(const char *path, const void *data, size_t size) {
    return make_parent_folders(path, true) &&
           os_write_content(path, (OsContent){.data = data, .size = size, .is_private = true});
}

bool os_copy_to_private_file(const char *from, const char *to) {
    return make_parent_folders(to, true) &&
           os_write_content(to, (OsContent){.source = from, .is_private = true});
}

const char *os_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path + os_root_length(path) && !strchr(OS_SEPARATORS, name[-1]))
        name--;
    return name;
}

bool os_path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (!path[length] || path[length] == '/' || folder[length - 1] == '/');
}
