/* Refuses guards with which the program fails, or gives other output. */
#ifndef HONE_CLI_TUNE_CHECKS_H
#define HONE_CLI_TUNE_CHECKS_H

#include "cli/tune/runs.h"

enum {
    MOST_CHECKING_RUNS = 2 /* a tuned one, and an untuned one if that differs */
};

/* What tuned output is compared with. */
typedef struct Reference {
    Run observed;
    bool has_repeated; /* all of it, in another run, so that no untuned run is needed */
    bool has_varied;   /* in a run that measured */
    double tolerance;  /* how far a channel of a frame may move */
} Reference;

void note_repetition(Reference *reference, Run run);

size_t checking_runs(const Reference *reference);

/* After a run with guards has failed. Exits if the program fails without them too. */
void refuse_failing(Runner *runner, Shaders *shaders, Run failed);

/* Runs the shaders in play. Returns lines that say what was found. */
const char *check_output(Runner *runner, Shaders *shaders, const Reference *reference);

#endif
