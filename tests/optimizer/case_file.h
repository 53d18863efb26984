/* Splits a text file into cases. docs/testing.md describes the format. */
#ifndef TESTS_OPTIMIZER_CASE_FILE_H
#define TESTS_OPTIMIZER_CASE_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* A line of a case. Every member is trimmed, and empty where the line has no such part. */
typedef struct Line {
    unsigned number;
    bool shared; /* before the file's first case */
    const char *code;
    const char *key, *value; /* of a directive in the line's comment */
} Line;

typedef struct Case {
    const char *path, *name;
    bool is_assembly;
    unsigned line_number;
    Line *lines; /* the shared ones, then its own */
    size_t line_count;
    char *text; /* what the strings point into; set in the first case of each file */
} Case;

typedef struct Cases {
    Case *items;
    size_t count;
} Cases;

/* Appends the cases of a file. `path` must outlive them. */
void read_cases(Cases *cases, const char *path);
/* The same for text that stands for a file of this name. Takes ownership of `text`. */
void parse_cases(Cases *cases, const char *path, char *text);
void cases_free(Cases *cases);

/* The value of the last directive with this key, or NULL. */
const char *find_directive(const Case *test, const char *key);

#define for_each_line(line, test)                                                                  \
    for (const Line *(line) = (test)->lines; (line) < (test)->lines + (test)->line_count; (line)++)

#endif
