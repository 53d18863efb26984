/* The records of a trial. They go to the reader of saved profiles, and the same bytes to a file. */
#ifndef HONE_CLI_REPORT_JOURNAL_H
#define HONE_CLI_REPORT_JOURNAL_H

#include "cli/report/profile.h"

typedef struct Journal {
    Profile profile;
    const char *path; /* NULL if it is not wanted, or could not be written */
} Journal;

/* Add the record's other members, and hand it to journal_add, which deletes it. */
cJSON *journal_begin(const char *type);
cJSON *journal_begin_on_side(const char *type, Side side);
void journal_add(Journal *journal, cJSON *record);

/* All of a profile that the layer wrote, or only its pictures. A missing one adds nothing. */
void journal_add_profile(Journal *journal, const char *path);
void journal_add_pictures(Journal *journal, const char *path, Side side);

#endif
