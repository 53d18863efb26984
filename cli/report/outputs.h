/* The forms of a report, each in a file of its own. */
#ifndef HONE_CLI_REPORT_OUTPUTS_H
#define HONE_CLI_REPORT_OUTPUTS_H

#include "cli/report/report.h"
#include "toolkit/figures.h"

/* One sentence, which lasts as long as the process. */
const char *report_conclusion(const Report *report);

void report_print(const Report *report);

/* Both are from malloc. */
char *report_json(const Report *report);
char *report_html(const Report *report);

/* From malloc, and safe on a terminal and in a script element. Takes what cJSON printed. */
char *escaped_json(char *printed);

/* The parts of the JSON report: all but `pipelines`, and one item of that. */
cJSON *report_totals_json(const Report *report);
cJSON *report_row_json(const ReportRow *row);

#endif
