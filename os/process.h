/* What the hone command needs and the layer must never do: start programs, change the environment,
 * list and remove folders. Failure is false or NULL, with the cause in errno. */
#ifndef HONE_OS_PROCESS_H
#define HONE_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first call in main, with its words. Returns them in UTF-8, and has the standard streams pass
 * bytes as they are. */
char **os_start_command(char **words);

/* A word as the system's shell would need it typed, from malloc. */
char *os_quoted_word(const char *word);

/* For this process and those that it starts. A NULL value removes the variable. */
void os_set_environment(const char *name, const char *value);

/* Replaces this process with a program from the PATH, or where that cannot be, ends with it and
 * its status. Returns only on failure. */
void os_become(char *const *arguments);

typedef struct OsJob {
    char *const *arguments;
    const char *output_path, *error_path;
    /* Where this process's standard input is kept if it is a pipe or a file, so that each job gets
     * all of it. Otherwise, or with NULL, the job's is empty. */
    const char *input_folder;
    uint64_t time_limit_ns; /* 0 for none */
    /* If not NULL, the job lasts while processes that the program left behind run and this says so.
     * It is asked many times a second. */
    bool (*awaits_background)(void *context);
    void *context;
} OsJob;

typedef struct OsOutcome {
    int status;     /* the exit status, or 128 plus the number of the fatal signal */
    bool timed_out; /* it was stopped, with every process that it started */
    uint64_t wall_ns;
} OsOutcome;

/* Runs a program to its end, or stops it at an interruption. Leaves interruptions deferred. */
bool os_run(const OsJob *job, OsOutcome *outcome);

/* While deferred, Ctrl-C, its like and a closed pipe do not end this process, so that it can tidy
 * up first. */
void os_defer_interruptions(bool defer);

/* The deferred signal with which the user asked this process to end, or 0. */
int os_interruption(void);

/* For a command that has heeded it, and goes on. */
void os_forget_interruption(void);

bool os_error_stream_is_terminal(void);

/* A new private folder's path, from malloc. There is one at a time, which the second call removes.
 * On Linux it also goes if this process is killed or crashes. */
char *os_make_temporary_folder(void);
void os_remove_temporary_folder(const char *path);

/* Makes `link` another name of the file `target`, or on Windows a copy. */
bool os_link_file(const char *target, const char *link);

/* Removes a file, or a folder with all in it. Links are not followed. */
bool os_remove_tree(const char *path);

/* Calls `add` with the name of each entry but "." and "..". It sets errno if it returns false. */
typedef bool OsEntryAdder(const char *name, void *context);
bool os_list_folder(const char *folder, OsEntryAdder *add, void *context);

/* Calls `visit` for each file at any depth, in order of name, with its path relative to `folder`.
 * Links are followed. What cannot be read is visited with its errno, and a link back to a folder
 * above it with ELOOP. */
typedef void OsVisitor(const char *relative_path, int error, void *context);
void os_visit_files(const char *folder, OsVisitor *visit, void *context);

#endif
