/* The file that the `profile` setting names. docs/profile-format.md describes its records. */
#ifndef HONE_LAYER_PROFILE_RECORDS_H
#define HONE_LAYER_PROFILE_RECORDS_H

#include "layer/base/instance.h"
#include "layer/profile/json.h"

/* Starts a record, on a line of its own. */
void profile_begin(Json *json, const char *type);

/* Ends the last record, appends all to the file, and frees them. */
void profile_write(const Instance *instance, Json *json);

#endif
