/* What a profile shows: side A against side B, or the costs of the one side that it has. */
#ifndef HONE_CLI_REPORT_REPORT_H
#define HONE_CLI_REPORT_REPORT_H

#include "cli/report/checks.h"

typedef struct ReportRow {
    const Row *row;
    const char *name;
    Estimate creation, gpu;
    double hone_ns, gpu_count; /* per run */
} ReportRow;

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
    Checks checks;
} Report;

Report report_create(const Profile *profile);

#endif
