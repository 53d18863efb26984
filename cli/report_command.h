/* What `hone ab` and `hone report` have in common. */
#ifndef HONE_CLI_REPORT_COMMAND_H
#define HONE_CLI_REPORT_COMMAND_H

#include "command.h"
#include "profile.h"

#define JSON_OPTION                                                                                \
    { "json", "FILE", "Also write the report as JSON; - is standard output.", 0 }
#define HTML_OPTION                                                                                \
    { "html", "FILE", "Also write the report as one self-contained page.", 0 }

/* Exits if a file that the options name cannot be written, is named twice, or is an input. */
void check_report_destinations(const Arguments *arguments, char *const *inputs);

/* Prints the report, and writes the files that the options ask for. False if one of them could
 * not be written; `runs_failed` is set if the runs differed, or if the layer never ran. */
bool present_report(const Profile *profile, const Arguments *arguments, bool *runs_failed);

#endif
