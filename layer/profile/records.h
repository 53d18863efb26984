/* The file that the `profile` setting names. docs/profile-format.md describes its records. */
#ifndef HONE_LAYER_PROFILE_RECORDS_H
#define HONE_LAYER_PROFILE_RECORDS_H

#include "layer/base/instance.h"
#include "layer/profile/json.h"

/* Starts a record in an empty Json. */
void profile_begin(Json *json, const char *type);

/* Adds `at_ns`, a reading of os_now_ns. */
void profile_add_moment(Json *json, uint64_t at_ns);

/* Ends the record, appends it to the file, and frees it. */
void profile_write(const Instance *instance, Json *json);

/* Appends a whole line. Returns its place in the file; or -1 if it has none to come back to. */
int64_t profile_append(const Instance *instance, const Json *line);

#endif
