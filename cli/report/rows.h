/* A report's table: each pipeline, and the costliest of the sets that were timed together. */
#ifndef HONE_CLI_REPORT_ROWS_H
#define HONE_CLI_REPORT_ROWS_H

#include "cli/report/gpu_time.h"

typedef struct ReportRow {
    const Row *row;
    const char *name;
    bool is_group;
    Estimate creation, gpu;
    double hone_ns, gpu_count; /* per run */
    double gpu_share; /* of all rows' time, without Hone if that was measured; from 0 to 1 */
    double weight;    /* by which rows are ordered */
    bool is_fixed;    /* most of its time could not take turns */
    bool is_folded;   /* it has nothing to say */
    const struct ReportRow *later; /* the same on later launches; or NULL */
} ReportRow;

/* The costliest first. They last as long as the process. */
ReportRow *analyze_rows(const Progress *progress, size_t *count);
ReportRow *analyze_rows_by_turns(const Profile *profile, size_t *count);

/* Whether it got faster or slower, on either kind of launch. */
bool row_has_changed(const ReportRow *row);

/* Marks those that have not changed and take little time. */
void fold_rows(ReportRow *rows, size_t count, bool compared);

#endif
