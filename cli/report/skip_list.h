#ifndef HONE_CLI_REPORT_SKIP_LIST_H
#define HONE_CLI_REPORT_SKIP_LIST_H

#include "cli/report/rows.h"

/* The value of `skip_shaders` that avoids what got slower; or NULL. */
const char *shaders_to_skip(const Profile *profile, const ReportRow *rows, size_t count);

#endif
