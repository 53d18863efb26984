#include "os/process.h"

#include "os/files.h"
#include "os/input.h"
#include "os/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A shell that removes the folder once this process and its programs have closed the pipe to it. */
static struct {
    pid_t process;
    int pipe;
} sweeper;

static void start_sweeper(char *folder) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char *words[] = {"sh", "-c", "read -r line; command -p rm -rf -- \"$0\"", folder, NULL};
    if (posix_spawn(&sweeper.process, "/bin/sh", &files, &attributes, words, (char *[]){NULL}) == 0)
        sweeper.pipe = fcntl(ends[1], F_DUPFD, 10); /* inherited, and above what scripts use */
    close(ends[1]);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
}

static char *make_folder_in(const char *parent) {
    char *pattern = os_format("%s/hone-XXXXXX", parent);
    char *path = pattern && mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    free(pattern);
    return path;
}

/* A sandbox usually has a /tmp of its own and the user's home, so /tmp is the last choice. */
char *os_make_temporary_folder(void) {
    const char *chosen = os_environment("TMPDIR");
    bool is_chosen = chosen && !os_is_same_file(chosen, "/tmp");
    char *cache = is_chosen ? NULL : os_user_cache_path("");
    char *path = cache && os_make_private_folders(cache) ? make_folder_in(cache) : NULL;
    free(cache);
    if (!path)
        path = make_folder_in(chosen ? chosen : "/tmp");
    if (path)
        start_sweeper(path);
    return path;
}

void os_remove_temporary_folder(const char *path) {
    os_close_recording();
    os_remove_tree(path);
    if (!sweeper.process)
        return;
    kill(sweeper.process, SIGKILL);
    waitpid(sweeper.process, NULL, 0);
    close(sweeper.pipe);
    sweeper.process = 0;
}

bool os_link_file(const char *target, const char *link) {
    return symlink(target, link) == 0;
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
