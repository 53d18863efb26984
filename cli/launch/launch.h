/* Runs the user's program with the layer. */
#ifndef HONE_CLI_LAUNCH_LAUNCH_H
#define HONE_CLI_LAUNCH_LAUNCH_H

#include "os/loader.h"
#include "os/process.h"
#include "toolkit/environment.h"
#include "toolkit/files.h"

/* settings_in_force, for a command that hides the program's messages and so must warn itself. */
const Settings *checked_settings_in_force(void);

/* Those that are not at their defaults, as "level=fast adaptive=true". */
const char *describe_settings(const Settings *settings);

/* Exports settings under which the layer changes nothing, or else goes back to `chosen`. */
void export_baseline(const Settings *chosen, bool baseline);

/* Runs the operands, with output and errors in these scratch files. Each run gets all that was
 * piped to the command. Exits if the program cannot be started. An interruption stops it, and is
 * left to the caller. */
#define OUTPUT_FILE "output"
#define ERROR_FILE "errors"
OsOutcome run_program(const Arguments *arguments);
OsOutcome run_program_within(const Arguments *arguments, uint64_t time_limit_ns); /* 0 for none */
OsOutcome run_job(const Arguments *arguments, OsJob job); /* fills in its words and its files */

/* By SIGHUP, SIGINT or SIGTERM. SIGKILL is also what a lack of memory brings. */
bool was_asked_to_end(OsOutcome outcome);

/* For a run that left no trace of the layer. Exits if the layer ran, but could not leave one. */
void check_layer_reached_scratch(void);

/* Shows the end of what the last program wrote to its standard output and error. */
void show_program_errors(void);

/* One word, or all the operands, as a shell would need them typed. */
const char *quoted_word(const char *word);
const char *quoted_command(const Arguments *arguments);

#endif
