/* Hone's options as test programs spell them. Bad values end the program. */
#ifndef TESTS_SUPPORT_OPTIONS_H
#define TESTS_SUPPORT_OPTIONS_H

#include <hone.h>

typedef struct Flag {
    const char *name;     /* without the dashes */
    const char *argument; /* as the help shows it; NULL for a switch */
    const char *help;
    /* Where the value goes: exactly one of these. */
    bool *given;
    unsigned *number;
    const char **text;
} Flag;

typedef struct Usage {
    const char *synopsis; /* the operands, a line break, and what the program does */
    const Flag *flags;
    size_t flag_count;
    bool needs_operands;
    HoneOptions *options; /* if not NULL, filled in from --level and --passes */
} Usage;

/* Returns the NULL-terminated operands. Answers --help, and exits with 2 on bad usage. */
char **parse_command_line(int argc, char **argv, const Usage *usage);

void set_level(HoneOptions *options, const char *name);
void set_passes(HoneOptions *options, const char *list);

#endif
