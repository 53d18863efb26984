/* The forms of a report, each in a file of its own. */
#ifndef HONE_CLI_REPORT_OUTPUTS_H
#define HONE_CLI_REPORT_OUTPUTS_H

#include "cli/report/report.h"

void report_print(const Report *report);

/* Both are from malloc. */
char *report_json(const Report *report);
char *report_html(const Report *report);

#endif
