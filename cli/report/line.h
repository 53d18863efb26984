/* One record on its way into a profile. */
#ifndef HONE_CLI_REPORT_LINE_H
#define HONE_CLI_REPORT_LINE_H

#include "cli/report/profile.h"

#include <stdlib.h>

typedef struct Line {
    Profile *profile;
    cJSON *record;
    const char *process;
    size_t run;   /* of the process, or TABLE_ABSENT */
    bool is_kept; /* the profile owns the record now */
} Line;

/* Puts the record in place of the one that is there. */
static inline void keep_record(Line *line, cJSON **place) {
    cJSON_Delete(*place);
    *place = line->record;
    line->is_kept = true;
}

/* Puts a copy of a member, or NULL, in place of the string that is there. */
static inline void keep_string(const cJSON *record, const char *name, char **place) {
    const char *value = string_member(record, name);
    free(*place);
    *place = value ? allocated(os_format("%s", value)) : NULL;
}

/* An id is unique only within its process. From malloc. */
static inline char *key_in_process(const Line *line, double id) {
    return allocated(os_format("%.0f %s", id, line->process));
}

#endif
