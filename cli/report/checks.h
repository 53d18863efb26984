/* Whether the runs did the same thing, without which their timings say little. */
#ifndef HONE_CLI_REPORT_CHECKS_H
#define HONE_CLI_REPORT_CHECKS_H

#include "cli/report/profile.h"

typedef enum Agreement {
    AGREEMENT_UNKNOWN,
    AGREEMENT_SAME,
    AGREEMENT_VARIES, /* between runs of side A, so the sides cannot be compared */
    AGREEMENT_DIFFERENT
} Agreement;

typedef struct Checks {
    bool layer_ran, stopped;
    Agreement exit_status, output;
    const char *warnings[8];
    size_t warning_count;
    bool failed; /* the timings do not show what was asked for */
} Checks;

Checks check_runs(const Profile *profile);

#endif
