#include "options.h"

#include "files.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FLAGS 32
#define COMMON_FLAGS 3
#define EXIT_USAGE 2

void set_level(HoneOptions *options, const char *name) {
    if (strcmp(name, "off") == 0)
        options->level = HONE_LEVEL_OFF;
    else if (strcmp(name, "safe") == 0)
        options->level = HONE_LEVEL_SAFE;
    else if (strcmp(name, "fast") == 0)
        options->level = HONE_LEVEL_FAST;
    else
        die("the level is off, safe or fast, not '%s'", name);
}

void set_passes(HoneOptions *options, const char *list) {
    const char *unknown = hone_select_passes(options, list);
    if (unknown)
        die("no such pass: %s", unknown);
}

static _Noreturn void explain(const char *synopsis, const Flag *flags, size_t count, int status) {
    FILE *out = status == EXIT_SUCCESS ? stdout : stderr;
    fprintf(out, "Usage: %s [OPTION]... %s\n\n", program_invocation_short_name, synopsis);
    for (const Flag *flag = flags; flag < flags + count; flag++)
        fprintf(out, "  --%s %-*s %s\n", flag->name, 18 - (int)strlen(flag->name),
                flag->argument ? flag->argument : "", flag->help);
    exit(status);
}

static void store(const Flag *flag, const char *value) {
    if (flag->given) {
        *flag->given = true;
    } else if (flag->text) {
        *flag->text = value;
    } else if (flag->number) {
        char *end;
        unsigned long number = strtoul(value, &end, 10);
        if (end == value || *end || number > UINT_MAX)
            die("--%s needs a whole number, not '%s'", flag->name, value);
        *flag->number = (unsigned)number;
    }
}

char **parse_command_line(int argc, char **argv, const Usage *usage) {
    const char *level = "safe", *passes = "";
    bool help = false;
    if (usage->flag_count > MAX_FLAGS - COMMON_FLAGS)
        die("this program has more options than MAX_FLAGS");
    Flag flags[MAX_FLAGS];
    size_t count = 0;
    if (usage->options) {
        flags[count++] = (Flag){"level", "LEVEL", "off, safe or fast", .text = &level};
        flags[count++] = (Flag){"passes", "+A,-B", "passes on top of the level", .text = &passes};
    }
    for (size_t i = 0; i < usage->flag_count; i++)
        flags[count++] = usage->flags[i];
    flags[count++] = (Flag){"help", NULL, "print this text", .given = &help};

    struct option table[MAX_FLAGS + 1] = {{0}};
    for (size_t i = 0; i < count; i++)
        table[i] = (struct option){flags[i].name, flags[i].argument != NULL, NULL, (int)i};
    for (int found; (found = getopt_long(argc, argv, "", table, NULL)) != -1;) {
        if ((size_t)found >= count)
            explain(usage->synopsis, flags, count, EXIT_USAGE);
        store(&flags[found], optarg);
    }
    if (help || (usage->needs_operands && optind == argc))
        explain(usage->synopsis, flags, count, help ? EXIT_SUCCESS : EXIT_USAGE);
    if (usage->options) {
        set_level(usage->options, level);
        set_passes(usage->options, passes);
    }
    return argv + optind;
}
