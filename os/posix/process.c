#include "os/process.h"

#include "os/input.h"
#include "os/posix/children.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECOND = 1000000000,
    GRACE_PERIOD = 2 * SECOND,
    POLL_INTERVAL = SECOND / 20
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

static size_t read_input(char *piece, size_t size) {
    poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1); /* it may be set not to block */
    ssize_t count = read(STDIN_FILENO, piece, size);
    return count > 0 ? (size_t)count : 0;
}

static bool write_piece(const char *data, size_t size, void *pipe_end) {
    return write(*(int *)pipe_end, data, size) == (ssize_t)size;
}

/* It inherits blocked signals, so a pipe that the program has closed only makes a write fail. */
static void *feed_pipe(void *pipe_end) {
    os_feed_input(read_input, write_piece, pipe_end);
    close(*(int *)pipe_end);
    free(pipe_end);
    return NULL;
}

static int start_feeding(const char *folder) {
    int ends[2], *pipe_end = os_open_recording(folder) ? malloc(sizeof *pipe_end) : NULL;
    if (!pipe_end || pipe2(ends, O_CLOEXEC) != 0) {
        free(pipe_end);
        return -1;
    }
    *pipe_end = ends[1];
    pthread_t feeder;
    errno = pthread_create(&feeder, NULL, feed_pipe, pipe_end);
    if (errno == 0) {
        pthread_detach(feeder);
        return ends[0];
    }
    close(ends[0]);
    close(ends[1]);
    free(pipe_end);
    return -1;
}

/* A file is given as it is, since the program may seek in it. */
static int open_input(const char *folder) {
    static off_t start = -1;
    struct stat status;
    if (!folder || fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode))
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (!S_ISREG(status.st_mode))
        return start_feeding(folder);
    if (start < 0)
        start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    lseek(STDIN_FILENO, start, SEEK_SET);
    return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
}

/* The job leads a process group of its own, so that stopping it stops its children too. */
static bool spawn(const OsJob *job, pid_t *child) {
    int input = open_input(job->input_folder);
    if (input < 0)
        return false;
    const int write_flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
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
    close(input);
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

/* False if the deadline came first, or an interruption. */
static bool await_background(const OsJob *job, const Children *earlier, uint64_t deadline) {
    while (new_children(earlier).count && job->awaits_background(job->context)) {
        if (os_now_ns() >= deadline || interruption)
            return false;
        await_signal(POLL_INTERVAL);
    }
    return true;
}

/* One may have left the job's group for one of its own. */
static void signal_background(const Children *earlier, int number) {
    Children children = new_children(earlier);
    for (size_t i = 0; i < children.count; i++)
        if (kill(-children.ids[i], number) != 0)
            kill(children.ids[i], number);
}

static void stop_background(const Children *earlier) {
    signal_background(earlier, SIGTERM);
    uint64_t deadline = os_now_ns() + GRACE_PERIOD;
    while (new_children(earlier).count && os_now_ns() < deadline)
        await_signal(POLL_INTERVAL);
    signal_background(earlier, SIGKILL);
}

static void stop_group(pid_t child, OsOutcome *outcome) {
    kill(-child, SIGTERM);
    bool ended = await_exit(child, os_now_ns() + GRACE_PERIOD, false, outcome);
    kill(-child, SIGKILL);
    if (!ended)
        await_exit(child, UINT64_MAX, false, outcome);
}

bool os_run(const OsJob *job, OsOutcome *outcome) {
    *outcome = (OsOutcome){0};
    signal(SIGCHLD, SIG_DFL);
    os_defer_interruptions(true);
    Children earlier = job->awaits_background ? adopt_orphans() : (Children){0};
    uint64_t start = os_now_ns();
    pid_t child;
    if (!spawn(job, &child))
        return false;
    uint64_t deadline = job->time_limit_ns ? start + job->time_limit_ns : UINT64_MAX;
    bool has_exited = await_exit(child, deadline, true, outcome);
    bool ended =
        has_exited && (!job->awaits_background || await_background(job, &earlier, deadline));
    outcome->wall_ns = os_now_ns() - start;
    if (ended)
        return true;

    outcome->timed_out = !interruption;
    if (!has_exited)
        stop_group(child, outcome);
    if (job->awaits_background)
        stop_background(&earlier);
    return true;
}

bool os_error_stream_is_terminal(void) {
    return isatty(STDERR_FILENO);
}
