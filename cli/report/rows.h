/* A report's table: each pipeline, and the costliest of the sets that were timed together. */
#ifndef HONE_CLI_REPORT_ROWS_H
#define HONE_CLI_REPORT_ROWS_H

#include "cli/report/gpu_time.h"

typedef struct ReportRow {
    const Row *row;
    const char *name;
    bool is_group;
    Estimate creation, gpu;
    double hone_ns, gpu_count;     /* per run */
    const struct ReportRow *later; /* the same on later launches; or NULL */
} ReportRow;

/* The costliest first. They last as long as the process. */
ReportRow *analyze_rows(const Progress *progress, size_t *count);

#endif
