/* The log. Each line goes out in one write, so threads and processes can share a file.
 * Never format a float here: the host chooses the locale and may trap on inexact results. */
#ifndef HONE_LAYER_BASE_LOG_H
#define HONE_LAYER_BASE_LOG_H

#include "settings/settings.h"

typedef enum LogLevel {
    LOG_NONE,
    LOG_SUMMARY,
    LOG_SHADERS
} LogLevel;

typedef struct Log {
    LogLevel level;
    const char *file; /* NULL for standard error */
} Log;

/* Nanoseconds as milliseconds. */
#define LOG_MS "%llu.%03u ms"
#define LOG_MS_ARGUMENTS(ns) (unsigned long long)((ns) / 1000000), (unsigned)((ns) / 1000 % 1000)

/* `settings` must outlive the log. */
Log log_open(const Settings *settings);

void log_line(const Log *log, LogLevel level, const char *format, ...) OS_PRINTF(3, 4);

/* Printed at every level; the same words only once in a process. */
void log_warning(const Log *log, const char *format, ...) OS_PRINTF(2, 3);

/* A line that is built in pieces. All zeros is empty. What does not fit is cut off. */
typedef struct Line {
    size_t length;
    char text[2048];
} Line;

void line_add(Line *line, const char *format, ...) OS_PRINTF(2, 3);

#endif
