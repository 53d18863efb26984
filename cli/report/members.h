/* The members of a record. One that is absent, of another type or negative reads as NULL, 0 or
 * false. */
#ifndef HONE_CLI_REPORT_MEMBERS_H
#define HONE_CLI_REPORT_MEMBERS_H

#include "toolkit/statistics.h"

#include <cjson/cJSON.h>

const char *string_member(const cJSON *record, const char *name);
double number_member(const cJSON *record, const char *name);
bool flag_member(const cJSON *record, const char *name);
const cJSON *array_member(const cJSON *record, const char *name);
Side side_named_in(const cJSON *record);

/* The same for an item of an array. */
double whole_number(const cJSON *item);

/* Whether a time or a count is no such number, and so would read as 0. */
bool has_false_number(const cJSON *record);

#endif
