/* Reads files, which may hold any bytes, into a profile. */
#ifndef HONE_CLI_REPORT_READER_H
#define HONE_CLI_REPORT_READER_H

#include "cli/report/profile.h"

/* A file may come in pieces of any size. */
void profile_feed(Profile *profile, const char *data, size_t size);
void profile_end_file(Profile *profile);

#endif
