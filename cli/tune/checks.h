/* Refuses guards with which the program fails, or gives other output. */
#ifndef HONE_CLI_TUNE_CHECKS_H
#define HONE_CLI_TUNE_CHECKS_H

#include "cli/tune/runs.h"

enum {
    CHECKING_RUNS = 2 /* a tuned one, and an untuned one if that differs */
};

/* After a run with guards has failed. Exits if the program fails without them too. */
void refuse_failing(Runner *runner, Shaders *shaders, Run failed);

/* Runs the shaders in play. `tolerance` is how far a channel of a frame may move. Returns lines
 * that say what was found. */
const char *check_output(Runner *runner, Shaders *shaders, Run observed, double tolerance);

#endif
