/* Errors, memory and text for a short-lived command. Running out of memory ends the process. */
#ifndef HONE_TOOLKIT_SUPPORT_H
#define HONE_TOOLKIT_SUPPORT_H

#include "os/system.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdnoreturn.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef enum Status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2
} Status;

/* One line on standard error, after "hone: ". */
void warn(const char *format, ...) OS_PRINTF(1, 2);
noreturn void fail(Status status, const char *format, ...) OS_PRINTF(2, 3);

/* A status line on standard error. On a terminal each replaces the last, until progress_end. */
void progress(const char *format, ...) OS_PRINTF(1, 2);
void progress_end(void);

/* Returns its argument, unless that is NULL. */
void *allocated(void *memory);

/* Returns `items`, from malloc or NULL, with room for item number `count`, which is zeroed. */
void *make_room(void *items, size_t count, size_t item_size);

/* Adds a zeroed item to an array, and is a pointer to it. */
#define APPEND(items, count)                                                                       \
    ((items) = make_room(items, count, sizeof *(items)), &(items)[(count)++])

/* Memory from malloc that is to last as long as the process. */
void *keep(void *memory);

/* printf into a string that lasts as long as the process. */
char *text(const char *format, ...) OS_PRINTF(1, 2);

/* `list`, `separator` and `item` as one lasting string; just `item` if the list is empty. */
const char *joined(const char *list, const char *separator, const char *item);

/* Bytes that grow in linear time. All zeros is empty; otherwise `data` is from malloc, and
 * data[size] is 0. */
typedef struct Buffer {
    char *data;
    size_t size, capacity;
} Buffer;

void buffer_add(Buffer *buffer, const char *data, size_t size);

/* Adds a comma first, unless the list is empty. */
void buffer_add_item(Buffer *list, const char *item);

/* A lasting copy with '?' for each control character, which could command a terminal. */
const char *printable(const char *name);

/* Puts '?' in place of each byte that is not UTF-8, which JSON cannot hold. Returns `string`. */
char *as_utf8(char *string);

bool same_text(const char *a, const char *b);
bool ends_with(const char *whole, const char *end);

uint64_t content_hash(const void *data, size_t size);

/* "s", unless there is one. */
const char *plural(size_t count);

#endif
