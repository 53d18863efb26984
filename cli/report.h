/* What a profile shows: side A against side B, or the costs of the one side that it has. */
#ifndef HONE_CLI_REPORT_H
#define HONE_CLI_REPORT_H

#include "profile.h"

typedef struct ReportRow {
    const Row *row;
    const char *name;
    Estimate creation, gpu;
    double hone_ns, gpu_count; /* per run */
} ReportRow;

typedef enum Agreement {
    AGREEMENT_UNKNOWN,
    AGREEMENT_SAME,
    AGREEMENT_VARIES, /* between runs of side A, so the sides cannot be compared */
    AGREEMENT_DIFFERENT
} Agreement;

/* Points into its profile, and into memory that lasts as long as the process. */
typedef struct Report {
    const Profile *profile;
    const char *title;
    size_t runs[SIDE_COUNT];
    bool compared; /* both sides have runs */
    Side subject;  /* B, unless only A was measured */
    Estimate wall, creation, gpu;
    double hone_ns;
    ReportRow *rows; /* the costliest first */
    size_t row_count;
    const char *skip_shaders; /* the setting's value that avoids what got slower, or NULL */

    bool layer_ran, stopped;
    Agreement exit_status, output;
    const char *warnings[8];
    size_t warning_count;
    bool failed; /* the timings do not show what was asked for */
} Report;

Report report_create(const Profile *profile);

/* Fills in the members from `layer_ran` on. */
void report_check_runs(Report *report);

void report_print(const Report *report);

/* Both are from malloc. */
char *report_json(const Report *report);
char *report_html(const Report *report);

#endif
