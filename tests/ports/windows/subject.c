/* The Windows program that the tests run. Its first argument says what it does. */
#include "host.h"
#include "os/process.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <hone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

static OsBytes read_module(const char *path) {
    OsBytes code;
    if (!os_read_file(path, SIZE_MAX, &code))
        exit(EXIT_FAILURE);
    return code;
}

/* STATUS WORD... */
static int echo(char **words) {
    for (char **word = words + 1; *word; word++)
        printf("[%s]\n", *word);
    return (int)strtol(words[0], NULL, 10);
}

/* FILE: has a child that adds to the file for a minute. */
static int parent(char **words) {
    os_become((char *[]){os_executable_path(), "child", words[0], NULL});
    return EXIT_FAILURE;
}

static int child(char **words) {
    for (int i = 0; i < 1200; i++) {
        os_append(words[0], ".", 1);
        Sleep(50);
    }
    return EXIT_SUCCESS;
}

/* LIBRARY MODULE */
static int shader(char **words) {
    return create_shader_through(words[0], read_module(words[1])) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The same, but it fails if the module is changed. */
static int fussy(char **words) {
    OsBytes code = read_module(words[1]);
    return create_shader_through(words[0], code) == code.size ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A message for the debugger is an exception first. */
static LONG WINAPI print_debug_message(EXCEPTION_POINTERS *exception) {
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    if (record->ExceptionCode == (DWORD)DBG_PRINTEXCEPTION_C) {
        printf("debugger: %s", (const char *)record->ExceptionInformation[1]);
        fflush(stdout);
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

/* The same as `shader`, in a program with no console. */
static int windowed(char **words) {
    SetStdHandle(STD_ERROR_HANDLE, NULL);
    AddVectoredExceptionHandler(TRUE, print_debug_message);
    return shader(words);
}

/* MODULE OUTPUT: optimizes while floats round up, flush to zero and trap. */
static int floats(char **words) {
    const unsigned hostile = 0xC040;
    OsBytes code = read_module(words[0]);
    HoneOutput output;
    unsigned usual = _mm_getcsr();
    _mm_setcsr(hostile);
    hone_optimize((const uint32_t *)code.data, code.size / 4, &(HoneOptions){0}, &output);
    bool is_restored = _mm_getcsr() == hostile;
    _mm_setcsr(usual);
    return !(is_restored && output.words &&
             os_write_file(words[1], output.words, 4 * output.word_count));
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        int (*run)(char **words);
    } roles[] = {{"echo", echo},   {"parent", parent},     {"child", child},  {"shader", shader},
                 {"fussy", fussy}, {"windowed", windowed}, {"floats", floats}};
    words = os_start_command(words);
    for (size_t i = 0; count > 2 && i < sizeof roles / sizeof *roles; i++)
        if (strcmp(words[1], roles[i].name) == 0)
            return roles[i].run(words + 2);
    return EXIT_FAILURE;
}
