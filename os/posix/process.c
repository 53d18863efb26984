#include "os/process.h"

#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECOND = 1000000000,
    GRACE_PERIOD = 2 * SECOND
};

static int interruption;

char **os_start_command(char **words) {
    return words;
}

char *os_quoted_word(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@%";
    if (*word && !word[strspn(word, plain)])
        return strdup(word);
    char *quoted = calloc(4 * strlen(word) + 3, 1), *end = quoted;
    if (!quoted)
        return NULL;
    for (*end++ = '\''; *word; word++) {
        if (*word == '\'')
            end = stpcpy(end, "'\\'");
        *end++ = *word;
    }
    *end = '\'';
    return quoted;
}

void os_set_environment(const char *name, const char *value) {
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

void os_become(char *const *arguments) {
    execvp(arguments[0], arguments);
}

/* Leaves out what this process was told to ignore, as under nohup. */
static sigset_t awaited_signals(void) {
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < sizeof interruptions / sizeof *interruptions; i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, interruptions[i]);
    }
    return signals;
}

/* False if no signal came in time. */
static bool await_signal(long nanoseconds) {
    sigset_t signals = awaited_signals();
    int received = sigtimedwait(&signals, NULL, &(struct timespec){0, nanoseconds});
    if (received > 0 && received != SIGCHLD && !interruption)
        interruption = received;
    return received > 0;
}

void os_defer_interruptions(bool defer) {
    sigset_t signals = awaited_signals();
    sigprocmask(defer ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

int os_interruption(void) {
    while (await_signal(0))
        continue;
    return interruption;
}

void os_forget_interruption(void) {
    os_interruption();
    interruption = 0;
}

/* The job leads a process group of its own, so that stopping it stops its children too. */
static bool spawn(const OsJob *job, pid_t *child) {
    const int write_flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, job->output_path, write_flags, 0666);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, job->error_path, write_flags, 0666);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    int error =
        posix_spawnp(child, job->arguments[0], &files, &attributes, job->arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    errno = error;
    return error == 0;
}

/* False if the deadline came first, or an interruption that is to be heeded. */
static bool await_exit(pid_t child, uint64_t deadline, bool heed, OsOutcome *outcome) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        uint64_t now = os_now_ns();
        if (now >= deadline || (heed && interruption))
            return false;
        await_signal(deadline - now < SECOND ? (long)(deadline - now) : SECOND - 1);
    }
    outcome->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return true;
}

bool os_run(const OsJob *job, OsOutcome *outcome) {
    *outcome = (OsOutcome){0};
    signal(SIGCHLD, SIG_DFL);
    os_defer_interruptions(true);
    uint64_t start = os_now_ns();
    pid_t child;
    if (!spawn(job, &child))
        return false;
    uint64_t deadline = job->time_limit_ns ? start + job->time_limit_ns : UINT64_MAX;
    bool ended = await_exit(child, deadline, true, outcome);
    outcome->wall_ns = os_now_ns() - start;
    if (ended)
        return true;

    outcome->timed_out = !interruption;
    kill(-child, SIGTERM);
    ended = await_exit(child, os_now_ns() + GRACE_PERIOD, false, outcome);
    kill(-child, SIGKILL);
    if (!ended)
        await_exit(child, UINT64_MAX, false, outcome);
    return true;
}

bool os_error_stream_is_terminal(void) {
    return isatty(STDERR_FILENO);
}
