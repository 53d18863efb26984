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

/* The checked frames that both sides reached. */
typedef struct Pictures {
    Agreement agreement;
    size_t same, varying, different;
    double first_different; /* a frame's number */
    size_t witnesses;       /* how many runs of side A agree on that frame */
} Pictures;

/* So many witnesses show that a frame does not vary by itself. */
enum {
    ENOUGH_WITNESSES = 3
};

Pictures check_pictures(const Profile *profile);

typedef struct Checks {
    bool layer_ran, stopped;
    bool lacks_turns; /* in one run, most of the work kept to one side */
    Agreement exit_status, output;
    Pictures pictures;
    const char *warnings[20];
    size_t warning_count;
    const char *failure; /* why the timings do not show what was asked for; or NULL */
} Checks;

/* Whether the output or the exit status differs so far, in too few runs to rule out chance. */
bool needs_recheck(const Profile *profile);

Checks check_runs(const Profile *profile);

#endif
