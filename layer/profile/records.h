/* The file that the `profile` setting names. docs/profile-format.md describes its records. */
#ifndef HONE_LAYER_PROFILE_RECORDS_H
#define HONE_LAYER_PROFILE_RECORDS_H

#include "layer/profile/json.h"
#include "layer/tracking/observer.h"

/* Starts a record in an empty Json. */
void profile_begin(Json *json, const char *type);

/* Adds `at_ns`, a reading of os_now_ns. */
void profile_add_moment(Json *json, uint64_t at_ns);

/* Adds `pipelines` and `unit`. */
void profile_add_work(Json *json, WorkUnit unit, const uint64_t *pipelines, size_t count);

/* Ends the record, appends it to the file, and frees it. */
void profile_write(const Instance *instance, Json *json);

/* A record that is brought up to date in place. All zeros is one that was never written. */
typedef struct PlacedRecord {
    Json line;      /* as it stands in the file */
    int64_t offset; /* -1 if there is no place to come back to */
} PlacedRecord;

/* Ends the record, and appends it with room to grow by `room` bytes. Takes over `json`. */
void profile_place(const Instance *instance, PlacedRecord *placed, Json *json, size_t room);

/* Ends the record, puts it in place of the last, and frees it. False if it does not fit, for a
 * pipe, and for a file that has been emptied or replaced. */
bool profile_replace(const Instance *instance, PlacedRecord *placed, Json *json);

#endif
