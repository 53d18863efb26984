#include "baseline.h"

#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the count without Hone has moved, so has the compiler, and the ratio may drift with it. */
#define TOLERANCE_AFTER_A_CHANGE 1.1
/* Scheduling alone adds or saves a wait or two, which is several percent of a small shader. */
#define NOISE_INSTRUCTIONS 2

void add_count(Counts *counts, Count count) {
    counts->items = grow_by_one(counts->items, counts->count, sizeof count);
    counts->items[counts->count++] = count;
}

void record_baseline(const char *path, Counts counts) {
    FILE *file = fopen(path, "w");
    for (size_t i = 0; file && i < counts.count; i++)
        fprintf(file, "%6lu %6lu %s\n", counts.items[i].without, counts.items[i].with,
                counts.items[i].name);
    if (!file || fclose(file) != 0)
        die("cannot write %s: %s", path, strerror(errno));
}

static Counts read_baseline(const char *path) {
    Counts counts = {0};
    char *text = read_file(path, NULL);
    for (char *line = strtok(text, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        Count count;
        char *rest;
        count.without = strtoul(line, &rest, 10);
        count.with = strtoul(rest, &rest, 10);
        if (!count.without || !count.with || sscanf(rest, " %199[^\n]", count.name) != 1)
            die("%s: expected two counts and a name, not '%s'", path, line);
        add_count(&counts, count);
    }
    free(text);
    return counts;
}

static const Count *find_count(Counts counts, const char *name) {
    for (size_t i = 0; i < counts.count; i++)
        if (strcmp(counts.items[i].name, name) == 0)
            return &counts.items[i];
    return NULL;
}

unsigned check_baseline(const char *path, Counts counts) {
    Counts baseline = read_baseline(path);
    unsigned failures = 0;
    for (size_t i = 0; i < counts.count; i++) {
        const Count *now = &counts.items[i], *then = find_count(baseline, now->name);
        double expected = (double)now->without;
        if (then)
            expected *= (double)then->with / (double)then->without;
        double tolerance =
            then && then->without != now->without ? TOLERANCE_AFTER_A_CHANGE : TOLERANCE;
        if ((double)now->with > expected * tolerance + NOISE_INSTRUCTIONS) {
            printf("FAILED: %s has %lu instructions with Hone, where %s allows about %.0f\n",
                   now->name, now->with, path, expected);
            failures++;
        } else if ((double)now->with * tolerance + NOISE_INSTRUCTIONS < expected) {
            printf("%s has gained, from %.0f instructions to %lu; record that to keep it\n",
                   now->name, expected, now->with);
        }
    }
    for (size_t i = 0; i < baseline.count; i++) {
        if (!find_count(counts, baseline.items[i].name)) {
            printf("FAILED: %s is in %s, but was not compiled\n", baseline.items[i].name, path);
            failures++;
        }
    }
    free(baseline.items);
    return failures;
}
