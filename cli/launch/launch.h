/* Prepares the environment in which a program runs with the layer. */
#ifndef HONE_CLI_LAUNCH_LAUNCH_H
#define HONE_CLI_LAUNCH_LAUNCH_H

#include "cli/base/arguments.h"
#include "cli/base/files.h"
#include "os/loader.h"
#include "os/process.h"
#include "settings/settings.h"

/* Lets the loader find the layer that came with this command, and switches it on. */
void enable_layer(void);

/* Overrides every other source of a setting. NULL takes the override back. */
void export_setting(SettingId id, const char *value);

/* The settings among the arguments, which last as long as the process. Exits on a wrong one. */
const Settings *given_settings(const Arguments *arguments);
void export_given_settings(const Arguments *arguments);

/* What the layer will get from the environment and the file. Lasts as long as the process. */
const Settings *settings_in_force(void);

/* The same, for a command that hides the program's messages: it shows the warnings itself. */
const Settings *checked_settings_in_force(void);

/* Those that are not at their defaults, as "level=fast adaptive=true". */
const char *describe_settings(const Settings *settings);

/* Exports settings under which the layer changes nothing, or else goes back to `chosen`. */
void export_baseline(const Settings *chosen, bool baseline);

/* Runs the operands, with output and errors in these scratch files. Exits if the program cannot
 * be started. An interruption stops it, and is left to the caller. */
#define OUTPUT_FILE "output"
#define ERROR_FILE "errors"
OsOutcome run_program(const Arguments *arguments);
OsOutcome run_program_within(const Arguments *arguments, uint64_t time_limit_ns); /* 0 for none */

/* For a run that left no trace of the layer. Exits if the layer ran, but could not leave one. */
void check_layer_reached_scratch(void);

/* Shows the end of what the last program wrote to its standard output and error. */
void show_program_errors(void);

/* One word, or all the operands, as a shell would need them typed. */
const char *quoted_word(const char *word);
const char *quoted_command(const Arguments *arguments);

#endif
