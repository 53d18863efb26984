#include "os/process.h"

#include "os/input.h"
#include "os/system.h"
#include "os/windows/command_line.h"
#include "os/windows/win32.h"

#include <process.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    POLL_MS = 50,
    GRACE_PERIOD_MS = 2000,
    STREAM_COUNT = 3
};

static atomic_int interruption;

void os_set_environment(const char *name, const char *value) {
    wchar_t *wide_name = win32_wide(name), *wide_value = value ? win32_wide(value) : NULL;
    if (wide_name)
        SetEnvironmentVariableW(wide_name, wide_value);
    free(wide_name);
    free(wide_value);
}

/* The process ends as soon as this returns from a console's closing, so that is given time. */
static BOOL WINAPI note_interruption(DWORD event) {
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    interruption = is_key ? SIGINT : SIGTERM;
    if (!is_key)
        Sleep(2 * GRACE_PERIOD_MS);
    return TRUE;
}

void os_defer_interruptions(bool defer) {
    static bool is_deferred;
    if (defer != is_deferred)
        SetConsoleCtrlHandler(note_interruption, defer);
    is_deferred = defer;
}

int os_interruption(void) {
    return interruption;
}

void os_forget_interruption(void) {
    interruption = 0;
}

static bool spawn(char *const *arguments, const HANDLE *streams, DWORD flags,
                  PROCESS_INFORMATION *child) {
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = streams[0],
                          .hStdOutput = streams[1],
                          .hStdError = streams[2]};
    for (int i = 0; i < STREAM_COUNT; i++)
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    wchar_t *line = win32_command_line(arguments);
    bool started = line && win32_check(CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL,
                                                      NULL, &start, child));
    free(line);
    return started;
}

static int status_of(HANDLE process) {
    DWORD status = EXIT_FAILURE;
    GetExitCodeProcess(process, &status);
    return (int)status;
}

/* The program shares the console, so Ctrl-C is its to answer. */
void os_become(char *const *arguments) {
    const HANDLE streams[] = {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                              GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    win32_restore_console();
    os_defer_interruptions(true);
    if (!spawn(arguments, streams, 0, &child))
        return;
    WaitForSingleObject(child.hProcess, INFINITE);
    exit(status_of(child.hProcess));
}

/* While this is set, the group's processes end with this one, however that ends. */
static bool bind_to_this_process(HANDLE group, bool is_bound) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = is_bound ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0};
    return win32_check(
        SetInformationJobObject(group, JobObjectExtendedLimitInformation, &limits, sizeof limits));
}

static size_t read_input(char *piece, size_t size) {
    DWORD count;
    return ReadFile(GetStdHandle(STD_INPUT_HANDLE), piece, (DWORD)size, &count, NULL) ? count : 0;
}

static bool write_piece(const char *data, size_t size, void *pipe_end) {
    DWORD count;
    return WriteFile(pipe_end, data, (DWORD)size, &count, NULL) && count == size;
}

static void feed_pipe(void *pipe_end) {
    os_feed_input(read_input, write_piece, pipe_end);
    CloseHandle(pipe_end);
}

static HANDLE open_input(const char *folder) {
    DWORD type = GetFileType(GetStdHandle(STD_INPUT_HANDLE));
    if (!folder || (type != FILE_TYPE_PIPE && type != FILE_TYPE_DISK))
        return win32_open("NUL", GENERIC_READ, OPEN_EXISTING, 0);
    HANDLE input, pipe_end;
    if (!os_open_recording(folder) || !win32_check(CreatePipe(&input, &pipe_end, NULL, 0)))
        return NULL;
    if (_beginthread(feed_pipe, 0, pipe_end) != (uintptr_t)-1)
        return input;
    CloseHandle(input);
    CloseHandle(pipe_end);
    return NULL;
}

/* The program is in the group before it runs, so every process that it starts is too. */
static HANDLE spawn_in_group(const OsJob *job, HANDLE group) {
    HANDLE streams[STREAM_COUNT] = {open_input(job->input_folder),
                                    win32_open(job->output_path, GENERIC_WRITE, CREATE_ALWAYS, 0),
                                    win32_open(job->error_path, GENERIC_WRITE, CREATE_ALWAYS, 0)};
    PROCESS_INFORMATION child;
    bool started =
        streams[0] && streams[1] && streams[2] &&
        spawn(job->arguments, streams, CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, &child);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i])
            CloseHandle(streams[i]);
    if (!started)
        return NULL;
    if (win32_check(AssignProcessToJobObject(group, child.hProcess))) {
        ResumeThread(child.hThread);
    } else {
        TerminateProcess(child.hProcess, EXIT_FAILURE);
        CloseHandle(child.hProcess);
        child.hProcess = NULL;
    }
    CloseHandle(child.hThread);
    return child.hProcess;
}

/* False if the deadline came first, or an interruption. */
static bool await_exit(HANDLE process, uint64_t deadline) {
    for (uint64_t now; !interruption && (now = os_now_ns()) < deadline;) {
        uint64_t left_ms = (deadline - now) / 1000000 + 1;
        if (WaitForSingleObject(process, left_ms < POLL_MS ? (DWORD)left_ms : POLL_MS) !=
            WAIT_TIMEOUT)
            return true;
    }
    return false;
}

static bool has_processes(HANDLE group) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count;
    return QueryInformationJobObject(group, JobObjectBasicAccountingInformation, &count,
                                     sizeof count, NULL) &&
           count.ActiveProcesses;
}

static bool await_background(const OsJob *job, HANDLE group, uint64_t deadline) {
    while (job->awaits_background && has_processes(group) && job->awaits_background(job->context)) {
        if (interruption || os_now_ns() >= deadline)
            return false;
        Sleep(POLL_MS);
    }
    return true;
}

/* Until a process is gone, its files cannot be removed. */
static void stop_group(HANDLE group, HANDLE leader) {
    TerminateJobObject(group, 128 + SIGTERM);
    WaitForSingleObject(leader, GRACE_PERIOD_MS);
    for (int waited = 0; waited < GRACE_PERIOD_MS && has_processes(group); waited += POLL_MS)
        Sleep(POLL_MS);
}

bool os_run(const OsJob *job, OsOutcome *outcome) {
    *outcome = (OsOutcome){0};
    os_defer_interruptions(true);
    HANDLE group = CreateJobObjectW(NULL, NULL);
    if (!win32_check(group != NULL))
        return false;
    uint64_t start = os_now_ns();
    HANDLE child = bind_to_this_process(group, true) ? spawn_in_group(job, group) : NULL;
    if (child) {
        uint64_t deadline = job->time_limit_ns ? start + job->time_limit_ns : UINT64_MAX;
        bool ended = await_exit(child, deadline) && await_background(job, group, deadline);
        outcome->wall_ns = os_now_ns() - start;
        outcome->timed_out = !ended && !interruption;
        if (ended)
            bind_to_this_process(group, false);
        else
            stop_group(group, child);
        outcome->status = status_of(child);
        CloseHandle(child);
    }
    CloseHandle(group);
    return child;
}

/* To count as one, a console has to take escape sequences. */
bool os_error_stream_is_terminal(void) {
    HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(stream, &mode) &&
           SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
