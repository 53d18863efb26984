#include "toolkit/files.h"

#include "os/process.h"
#include "toolkit/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool explain_unless(bool written, const char *path) {
    if (!written)
        warn("cannot write %s: %s", printable(path), os_error_text(errno));
    return written;
}

bool save_file(const char *path, const void *data, size_t size) {
    if (same_text(path, "-"))
        return fwrite(data, 1, size, stdout) == size;
    return explain_unless(os_make_parent_folders(path) && os_write_file(path, data, size), path);
}

bool save_private_file(const char *path, const void *data, size_t size) {
    return same_text(path, "-") ? save_file(path, data, size)
                                : explain_unless(os_write_private_file(path, data, size), path);
}

bool copy_to_private_file(const char *from, const char *to) {
    return explain_unless(os_copy_to_private_file(from, to), to);
}

void check_destination(const char *path) {
    if (!same_text(path, "-") &&
        !explain_unless(os_make_parent_folders(path) && os_can_write_file(path), path))
        exit(STATUS_FAILED);
}

static char *scratch_root;

static void remove_scratch(void) {
    if (scratch_root)
        os_remove_temporary_folder(scratch_root);
    free(scratch_root);
    scratch_root = NULL;
}

void discard_scratch(void) {
    remove_scratch();
    os_defer_interruptions(false);
}

const char *scratch_root_folder(void) {
    if (!scratch_root) {
        scratch_root = os_make_temporary_folder();
        if (!scratch_root)
            fail(STATUS_FAILED, "cannot make a temporary folder: %s", os_error_text(errno));
        atexit(remove_scratch);
    }
    return scratch_root;
}

const char *scratch_path(const char *name) {
    return text("%s/%s", scratch_root_folder(), name);
}

void check_scratch_has_room(void) {
    static const char filling[16 << 10];
    const char *path = scratch_path("room");
    if (!os_write_file(path, filling, sizeof filling))
        fail(STATUS_FAILED, "cannot write in the temporary folder %s: %s; TMPDIR names another",
             scratch_root, os_error_text(errno));
    os_remove_tree(path);
}

const char *scratch_folder(const char *name, bool keep_content) {
    const char *folder = scratch_path(name);
    if (!keep_content)
        os_remove_tree(folder);
    if (!os_make_private_folders(folder))
        fail(STATUS_FAILED, "cannot make %s: %s", folder, os_error_text(errno));
    return folder;
}

void exit_if_interrupted(void) {
    if (os_interruption()) {
        warn("interrupted");
        exit(128 + os_interruption());
    }
}
