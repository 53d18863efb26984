#include "sandbox.h"

#include "os/files.h"
#include "settings/settings.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX / 2];

int sandbox_enter(void **state) {
    (void)state;
    static const char *const variables[] = {
        "HONE_ENABLE",   "HONE_DISABLE",           "VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_ENABLE",
        "XDG_DATA_HOME", "VK_LAYER_SETTINGS_PATH", "XDG_CONFIG_HOME",    "XDG_CACHE_HOME",
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        unsetenv(setting_table[id].variable);
        unsetenv(setting_table[id].short_variable);
    }
    char name[] = "/tmp/hone-test-XXXXXX";
    if (!mkdtemp(name) || chdir(name) != 0 || !getcwd(folder, sizeof folder))
        return -1;
    return setenv("HOME", folder, true);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int sandbox_leave(void **state) {
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *sandbox_path(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void write_text(const char *path, const char *text) {
    assert_true(os_make_parent_folders(path));
    write_file(path, text, strlen(text));
}

size_t count_in_file(const char *path, const char *text) {
    if (!os_exists(path))
        return 0;
    char *contents = read_file(path, NULL);
    size_t count = 0;
    for (const char *at = contents; (at = strstr(at, text)); at++)
        count++;
    free(contents);
    return count;
}

void log_everything(void) {
    setenv("HONE_LOG", "shaders", true);
    setenv("HONE_LOG_FILE", "log", true);
}

size_t logged(const char *text) {
    return count_in_file("log", text);
}

void run_in_child(void (*function)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true);
        if (!freopen("stderr", "w", stderr))
            _exit(EXIT_FAILURE);
        function();
        exit(EXIT_SUCCESS);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (status != 0) {
        char *errors = read_file("stderr", NULL);
        print_error("%s\n", errors);
        free(errors);
    }
    assert_int_equal(status, 0);
}
