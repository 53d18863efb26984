/* A Windows program gets one line, and splits it into words by itself. */
#include "os/windows/command_line.h"

#include "os/process.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static UINT users_code_page;

void win32_restore_console(void) {
    fflush(NULL);
    if (users_code_page)
        SetConsoleOutputCP(users_code_page);
}

char **os_start_command(char **words) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    users_code_page = GetConsoleOutputCP();
    if (users_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(win32_restore_console);

    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    words = wide ? calloc((size_t)count + 1, sizeof *words) : NULL;
    for (int i = 0; words && i < count; i++)
        if (!(words[i] = win32_utf8(wide[i])))
            words = NULL;
    LocalFree(wide);
    if (!words) {
        perror("cannot read the command line");
        exit(EXIT_FAILURE);
    }
    return words;
}

/* Backslashes count double before a quote, and nowhere else. */
char *os_quoted_word(const char *word) {
    if (*word && !strpbrk(word, " \t\r\n\v\"&|<>^()"))
        return os_format("%s", word);
    char *quoted = calloc(2 * strlen(word) + 3, 1), *end = quoted;
    if (!quoted)
        return NULL;
    for (*end++ = '"'; *word; *end++ = *word++) {
        char next = word[strspn(word, "\\")];
        if (next == '"' || !next)
            *end++ = '\\';
    }
    *end = '"';
    return quoted;
}

/* cmd.exe reads such a file's line, and no quoting keeps it from acting on some characters. */
static bool is_batch_file(const char *program) {
    const char *extension = strrchr(program, '.');
    return extension &&
           (os_is_same_name(".bat", 4, extension) || os_is_same_name(".cmd", 4, extension));
}

wchar_t *win32_command_line(char *const *arguments) {
    char *line = os_format("\"%s\"", arguments[0]);
    for (char *at = line; at && (at = strchr(at, '/'));)
        *at = '\\';
    for (char *const *word = arguments + 1; line && *word; word++) {
        errno = EINVAL;
        bool can_pass = !strpbrk(*word, "\"%\r\n") || !is_batch_file(arguments[0]);
        char *quoted = can_pass ? os_quoted_word(*word) : NULL;
        char *longer = quoted ? os_format("%s %s", line, quoted) : NULL;
        free(quoted);
        free(line);
        line = longer;
    }
    wchar_t *wide = line ? win32_wide(line) : NULL;
    free(line);
    return wide;
}
