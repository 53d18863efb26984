/* A subcommand: what it accepts, which also makes its help, and what it was given. */
#ifndef HONE_TOOLKIT_ARGUMENTS_H
#define HONE_TOOLKIT_ARGUMENTS_H

#include "toolkit/support.h"

#include <stdint.h>

typedef struct Option {
    const char *name;  /* after "--" */
    const char *value; /* such as "FILE"; NULL for a switch */
    const char *help;
    char letter; /* after "-", or 0 */
} Option;

typedef struct Given {
    const char *name, *value;
} Given;

typedef struct Arguments {
    const struct Command *command;
    Given *options;
    size_t option_count;
    char **operands; /* ends in NULL */
    size_t operand_count;
} Arguments;

typedef struct Command {
    const char *name, *usage, *summary, *details;
    const Option *options; /* ends in a NULL name; may be NULL */
    bool stands_alone;     /* it is the program hone-NAME */
    bool takes_settings;   /* each of the layer's settings is an option too */
    bool takes_program;    /* options end at the first operand */
    size_t min_operands, max_operands;
    Status (*run)(const Arguments *arguments);
} Command;

/* `words` ends in NULL. Exits after --help, --version or bad usage. */
Arguments parse_arguments(const Command *command, char **words);

void print_version(void);
noreturn void bad_usage(const Arguments *arguments, const char *format, ...) OS_PRINTF(2, 3);

/* The last value given for an option, "true" for a switch; or NULL. */
const char *option_value(const Arguments *arguments, const char *name);

/* A number from `least` to `most`, or `fallback` if the option was not given. */
double option_number(const Arguments *arguments, const char *name, double least, double most,
                     double fallback);
size_t option_count(const Arguments *arguments, const char *name, size_t least, size_t most,
                    size_t fallback);

/* The --seconds option, or 0. */
uint64_t option_time_limit_ns(const Arguments *arguments);

#endif
