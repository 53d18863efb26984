/* Files, text and memory for test programs. Every function ends the program when it fails. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The exit status that ctest reports as a skipped test. */
#define EXIT_SKIPPED 77

_Noreturn void die(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Reallocates an array of `count` items to hold one more. */
void *grow_by_one(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* The caller frees the result. */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* The contents, followed by a zero byte. `size` may be NULL. The caller frees the result. */
void *read_file(const char *path, size_t *size);
void write_file(const char *path, const void *bytes, size_t size);

typedef struct Paths {
    char **items;
    size_t count;
} Paths;

/* Every file at or under the NULL-terminated `roots` whose name matches the ksh-style `pattern`,
 * in an order that depends on the names alone. */
Paths find_files(char *const *roots, const char *pattern);
void paths_free(Paths *paths);

#endif
