#include "layer/base/log.h"

#include "layer/base/hash.h"
#include "os/files.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    MAX_WARNINGS = 128
};

static void OS_PRINTF(2, 0) line_add_list(Line *line, const char *format, va_list arguments) {
    size_t room = sizeof line->text - line->length;
    int length = vsnprintf(line->text + line->length, room, format, arguments);
    if (length > 0)
        line->length += (size_t)length < room ? (size_t)length : room - 1;
}

void line_add(Line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    line_add_list(line, format, arguments);
    va_end(arguments);
}

/* Names come from the application, and must not start lines or command a terminal. */
static bool write_line(const char *file, Line *line) {
    line->text[line->length] = 0;
    text_hide_controls(line->text);
    line->text[line->length] = '\n';
    return os_append(file, line->text, line->length + 1);
}

static bool is_new_warning(const Line *line) {
    static _Atomic uint64_t seen[MAX_WARNINGS];
    uint64_t hash = hash_bytes(line->text, line->length, 0) | 1;
    for (size_t i = 0; i < MAX_WARNINGS; i++) {
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&seen[i], &held, hash))
            return true;
        if (held == hash)
            return false;
    }
    return false;
}

static bool write_to_log(const Log *log, Line *line) {
    if (write_line(log->file, line) || !log->file)
        return true;
    if (errno == ENOENT && os_make_parent_folders(log->file) && write_line(log->file, line))
        return true;
    Line warning = {0};
    line_add(&warning, "hone: warning: cannot write log_file %s: %s", log->file,
             os_error_text(errno));
    if (is_new_warning(&warning))
        write_line(NULL, &warning);
    return false;
}

Log log_open(const Settings *settings) {
    if (settings_is(settings, SETTING_LOG, "none"))
        return (Log){LOG_NONE, NULL};
    return (Log){settings_is(settings, SETTING_LOG, "shaders") ? LOG_SHADERS : LOG_SUMMARY,
                 settings_path(settings, SETTING_LOG_FILE)};
}

void log_line(const Log *log, LogLevel level, const char *format, ...) {
    if (level > log->level)
        return;
    Line line = {0};
    line_add(&line, "hone: ");
    va_list arguments;
    va_start(arguments, format);
    line_add_list(&line, format, arguments);
    va_end(arguments);
    write_to_log(log, &line);
}

void log_warning(const Log *log, const char *format, ...) {
    Line line = {0};
    line_add(&line, "hone: warning: ");
    va_list arguments;
    va_start(arguments, format);
    line_add_list(&line, format, arguments);
    va_end(arguments);
    if (is_new_warning(&line) && !write_to_log(log, &line))
        write_line(NULL, &line);
}
