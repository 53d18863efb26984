/* Runs a program that may be a launcher, which leaves the real one in the background. */
#ifndef HONE_CLI_LAUNCH_BACKGROUND_H
#define HONE_CLI_LAUNCH_BACKGROUND_H

#include "cli/launch/launch.h"

/* As run_program_within, but the run lasts until what it has started has closed its devices. */
OsOutcome run_until_devices_close(const Arguments *arguments, uint64_t time_limit_ns);

/* Whether the layer saw any in the last such run. */
bool has_seen_device(void);

#endif
