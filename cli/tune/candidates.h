/* Chooses guards from the values that a shader was seen to read. */
#ifndef HONE_CLI_TUNE_CANDIDATES_H
#define HONE_CLI_TUNE_CANDIDATES_H

#include "cli/tune/subjects.h"

/* Sorts the samples. The `earlier` guards follow the new ones, as far as there is room. */
void choose_candidates(Subject *subject, const Guards *earlier);

#endif
