/* The runs of the program under `hone tune`, within their limits. */
#ifndef HONE_CLI_TUNE_RUNS_H
#define HONE_CLI_TUNE_RUNS_H

#include "cli/tune/shaders.h"
#include "settings/settings.h"
#include "toolkit/arguments.h"

typedef struct Runner {
    const Arguments *arguments;
    const Settings *settings; /* the user's */
    bool is_fast;
    size_t most_runs;
    uint64_t deadline_ns; /* UINT64_MAX without a budget */

    size_t count;
    uint64_t last_wall_ns;
} Runner;

typedef struct Run {
    int status; /* 0 if it was stopped */
    bool was_stopped;
    const char *output;   /* hashes; NULL if there is nothing to compare */
    const char *folder;   /* with the layer's records, until the next run */
    const char *pictures; /* a folder; or NULL */
} Run;

uint64_t time_left_ns(const Runner *runner);

/* Whether so many more fit the limits, if each takes as long as the last. */
bool has_room_for(const Runner *runner, size_t runs);

/* Exits if the program fails, or never meets the layer. */
Run run_observing(Runner *runner);

/* The shaders in play have twins with their guards. */
Run run_measuring(Runner *runner, const Shaders *shaders);

/* These have one side only. The shaders in play have their guards, but for those that are
 * `removed`, which is NULL or has a flag for each of them. */
Run run_untuned(Runner *runner, const char *purpose, bool takes_pictures);
Run run_tuned(Runner *runner, const Shaders *shaders, const bool *removed, const char *purpose,
              bool takes_pictures);

/* Shows the last run's messages, and exits. */
noreturn void fail_for_status(Run run, const char *when);

#endif
