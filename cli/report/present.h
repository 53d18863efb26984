/* What `hone ab` and `hone report` have in common. */
#ifndef HONE_CLI_REPORT_PRESENT_H
#define HONE_CLI_REPORT_PRESENT_H

#include "cli/report/outputs.h"
#include "toolkit/arguments.h"

#define JSON_OPTION                                                                                \
    { "json", "FILE", "Also write the report as JSON; - is standard output.", 0 }
#define HTML_OPTION                                                                                \
    { "html", "FILE", "Also write the report as one self-contained page.", 0 }

/* Exits if a file that the options name cannot be written, is named twice, or is an input. */
void check_report_destinations(const Arguments *arguments, char *const *inputs);

/* Prints the report, and writes the files that the options ask for. False if one failed. */
bool present_report(const Report *report, const Arguments *arguments);

#endif
