#include "os/system.h"

#include <stdio.h>
#include <stdlib.h>

char *os_vformat(const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *os_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = os_vformat(format, arguments);
    va_end(arguments);
    return text;
}
