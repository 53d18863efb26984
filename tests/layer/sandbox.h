/* Gives each test an empty folder, as its home and working folder, and no settings. */
#ifndef TESTS_LAYER_SANDBOX_H
#define TESTS_LAYER_SANDBOX_H

#include "support/files.h"
#include "support/unit.h"

#define SANDBOXED(name) cmocka_unit_test_setup_teardown(name, sandbox_enter, sandbox_leave)

int sandbox_enter(void **state);
int sandbox_leave(void **state);

/* An absolute path in the folder. It lasts until the next call. */
const char *sandbox_path(const char *name);

/* Makes the folders above it too. */
void write_text(const char *path, const char *text);

/* How often a file holds this text; 0 if there is no such file. */
size_t count_in_file(const char *path, const char *text);

/* Sets `log=shaders`, and `log_file` to the file that `logged` searches. */
void log_everything(void);
size_t logged(const char *text);

/* Runs a function in a child process, which then exits normally, with its standard error going
 * to the file "stderr". Asserts that the child succeeded. */
void run_in_child(void (*function)(void));

#endif
