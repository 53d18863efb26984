#include "case_file.h"

#include "support/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = 0;
    return text;
}

/* A comment is a directive if it is one lower-case word, alone or followed by a colon. */
static Line parse_line(char *text, const char *comment_mark) {
    Line line = {.key = "", .value = ""};
    char *comment = strstr(text, comment_mark);
    if (comment) {
        *comment = 0;
        comment = trim(comment + strlen(comment_mark));
        char *end = comment + strspn(comment, "abcdefghijklmnopqrstuvwxyz-");
        if (*end == ':' || *end == 0) {
            line.key = comment;
            line.value = *end ? trim(end + 1) : "";
            *end = 0;
        }
    }
    line.code = trim(text);
    return line;
}

static void add_line(Case *test, Line line) {
    test->lines = grow_by_one(test->lines, test->line_count, sizeof line);
    test->lines[test->line_count++] = line;
}

static Case *add_case(Cases *cases, const Case *shared, const char *name, unsigned line_number) {
    cases->items = grow_by_one(cases->items, cases->count, sizeof *cases->items);
    Case *test = &cases->items[cases->count++];
    *test = (Case){.path = shared->path,
                   .name = name,
                   .is_assembly = shared->is_assembly,
                   .line_number = line_number,
                   .lines = allocate(1, sizeof(Line))};
    for (size_t i = 0; i < shared->line_count; i++)
        add_line(test, shared->lines[i]);
    return test;
}

void parse_cases(Cases *cases, const char *path, char *text) {
    Case shared = {.path = path, .is_assembly = strcmp(strrchr(path, '.'), ".spvasm") == 0};
    char *rest = text;
    size_t first = cases->count;
    Case *current = &shared;
    for (unsigned number = 1; rest; number++) {
        Line line = parse_line(strsep(&rest, "\n"), shared.is_assembly ? ";" : "//");
        line.number = number;
        line.shared = current == &shared;
        if (strcmp(line.key, "case") == 0)
            current = add_case(cases, &shared, line.value, number);
        else
            add_line(current, line);
    }
    if (current == &shared) {
        for (size_t i = 0; i < shared.line_count; i++)
            shared.lines[i].shared = false;
        add_case(cases, &shared, "", 1);
    }
    cases->items[first].text = text;
    free(shared.lines);
}

void read_cases(Cases *cases, const char *path) {
    parse_cases(cases, path, read_file(path, NULL));
}

void cases_free(Cases *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        free(cases->items[i].lines);
        free(cases->items[i].text);
    }
    free(cases->items);
}

const char *find_directive(const Case *test, const char *key) {
    const char *value = NULL;
    for_each_line (line, test)
        if (strcmp(line->key, key) == 0)
            value = line->value;
    return value;
}
