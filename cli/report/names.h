/* What to call a row, so that its author would know it. */
#ifndef HONE_CLI_REPORT_NAMES_H
#define HONE_CLI_REPORT_NAMES_H

#include "cli/report/profile.h"

/* Lasts as long as the profile. */
const char *name_of_row(const Profile *profile, const Row *row);

/* Whether there are pipelines from Dawn, and none of them has a label. */
bool lacks_dawn_labels(const Profile *profile);

/* A member such as "instructions_before", summed over a pipeline's distinct shaders. */
double instructions_of(const Row *row, const char *member);

#endif
