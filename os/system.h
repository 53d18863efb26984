/* The clock, and facts about this process. */
#ifndef HONE_OS_SYSTEM_H
#define HONE_OS_SYSTEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define OS_PRINTF(format_index, first_argument)                                                    \
    __attribute__((format(printf, format_index, first_argument)))

/* Monotonic, from an arbitrary start. */
uint64_t os_now_ns(void);

uint32_t os_process_id(void);

/* NULL if the variable is unset or empty, or if the process has raised privileges. */
const char *os_environment(const char *name);

/* Every "NAME=value", then NULL. */
char *const *os_environment_entries(void);

/* Whether the process has privileges that its user lacks, as a set-user-ID program does. */
bool os_is_privileged(void);

/* The running executable's path, from malloc; or NULL. */
char *os_executable_path(void);

/* The name that the program was started by, without its folder. Under Wine it is the Windows
 * program's, such as "Game.exe". */
const char *os_executable_name(void);

/* What an errno value means. Safe on any thread. */
const char *os_error_text(int error);

/* printf into memory from malloc; NULL if there is none. */
char *os_format(const char *format, ...) OS_PRINTF(1, 2);
char *os_vformat(const char *format, va_list arguments) OS_PRINTF(1, 0);

#endif
