/* The clock, and facts about this process. Text is UTF-8 on every system. */
#ifndef HONE_OS_SYSTEM_H
#define HONE_OS_SYSTEM_H

#include "os/compiler.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void (*OsFunction)(void);

/* Monotonic, from an arbitrary start. */
uint64_t os_now_ns(void);

uint32_t os_process_id(void);

/* NULL if the variable is unset or empty, or if the process has raised privileges. */
const char *os_environment(const char *name);

/* Calls `visit` with each variable's name: in capitals, where the system ignores case. */
typedef void OsNameVisitor(const char *name, size_t length, void *context);
void os_visit_variables(OsNameVisitor *visit, void *context);

/* NULL if it is unknown. */
const char *os_home_folder(void);

/* A path in the folder where programs keep this user's data: XDG_DATA_HOME or LOCALAPPDATA. From
 * malloc; NULL with ENOENT if there is no such folder. */
char *os_user_data_path(const char *relative_path);

/* The same for the folder of caches: XDG_CACHE_HOME or LOCALAPPDATA. */
char *os_user_cache_path(const char *relative_path);

/* The settings file that vkconfig writes, from malloc; or NULL. It need not exist. */
char *os_vkconfig_settings_path(void);

/* Whether the process has privileges that its user lacks, as a set-user-ID program does. */
bool os_is_privileged(void);

/* The running executable's path, from malloc; or NULL. */
char *os_executable_path(void);

/* The path of the library that holds this function, from malloc; or NULL. */
char *os_library_path(OsFunction function);

/* What that library exports by this name; or NULL. */
OsFunction os_function_beside(OsFunction function, const char *name);

/* The name that the program was started by, without its folder or arguments. Under Wine it is the
 * Windows program's, such as "Game.exe". */
const char *os_executable_name(void);

/* Whether the system takes two names, the first of `length` bytes, for one file's. */
bool os_is_same_name(const char *name, size_t length, const char *other);

/* Whether this process is known to skip its exit handlers, as Chromium's GPU process does. */
bool os_ends_without_notice(void);

/* What an errno value means. Safe on any thread. */
const char *os_error_text(int error);

/* printf into memory from malloc; NULL if there is none. */
char *os_format(const char *format, ...) OS_PRINTF(1, 2);
char *os_vformat(const char *format, va_list arguments) OS_PRINTF(1, 0);

#endif
