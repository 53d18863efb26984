#ifndef HONE_OS_WINDOWS_COMMAND_LINE_H
#define HONE_OS_WINDOWS_COMMAND_LINE_H

#include <stddef.h>

/* The line from which a program gets these arguments back, from malloc; or NULL, with errno. */
wchar_t *win32_command_line(char *const *arguments);

/* Takes back what os_start_command did to the console. */
void win32_restore_console(void);

#endif
