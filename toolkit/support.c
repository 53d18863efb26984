#include "toolkit/support.h"

#include "os/process.h"
#include "settings/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char erase_line[] = "\r\033[K";
static bool progress_is_showing;

/* A message may quote a program's words or a file's name, so only its line breaks stay. */
static void print_lines_safely(char *message) {
    for (char *end; (end = strchr(message, '\n')); message = end + 1) {
        *end = 0;
        text_hide_controls(message);
        fprintf(stderr, "%s\n", message);
    }
    text_hide_controls(message);
    fputs(message, stderr);
}

static void print_line(const char *format, va_list arguments, const char *end) {
    char *message = os_vformat(format, arguments);
    fflush(stdout);
    progress_end();
    fputs("hone: ", stderr);
    if (message)
        print_lines_safely(message);
    else
        fputs("out of memory", stderr);
    fputs(end, stderr);
    free(message);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments, "\n");
    va_end(arguments);
}

noreturn void fail(Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments, "\n");
    va_end(arguments);
    exit(status);
}

void progress(const char *format, ...) {
    bool terminal = os_error_stream_is_terminal();
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments, terminal ? "" : "\n");
    va_end(arguments);
    progress_is_showing = terminal;
}

void progress_end(void) {
    if (progress_is_showing)
        fputs(erase_line, stderr);
    progress_is_showing = false;
}

void *allocated(void *memory) {
    if (!memory)
        fail(STATUS_FAILED, "out of memory");
    return memory;
}

void *make_room(void *items, size_t count, size_t item_size) {
    bool is_full = (count & (count - 1)) == 0; /* the capacity is always a power of two */
    if (is_full)
        items = allocated(realloc(items, (count ? 2 * count : 1) * item_size));
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

void *keep(void *memory) {
    static void **kept;
    static size_t count;
    *APPEND(kept, count) = allocated(memory);
    return memory;
}

char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *result = keep(os_vformat(format, arguments));
    va_end(arguments);
    return result;
}

const char *joined(const char *list, const char *separator, const char *item) {
    return list && *list ? text("%s%s%s", list, separator, item) : item;
}

void buffer_add(Buffer *buffer, const char *data, size_t size) {
    if (buffer->size + size >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size) + 1;
        buffer->data = allocated(realloc(buffer->data, buffer->capacity));
    }
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    buffer->data[buffer->size] = 0;
}

void buffer_add_item(Buffer *list, const char *item) {
    if (list->size)
        buffer_add(list, ",", 1);
    buffer_add(list, item, strlen(item));
}

const char *printable(const char *name) {
    char *copy = text("%s", name);
    text_hide_controls(copy);
    return copy;
}

char *as_utf8(char *string) {
    for (char *at = string; *at; at += text_character_length(at))
        if (!text_character_length(at))
            *at = '?';
    return string;
}

bool same_text(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool ends_with(const char *whole, const char *end) {
    return strlen(whole) >= strlen(end) && same_text(whole + strlen(whole) - strlen(end), end);
}

uint64_t content_hash(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
