/* Reads back the profile that a test has made. */
#ifndef TESTS_LAYER_RECORDS_H
#define TESTS_LAYER_RECORDS_H

#include "sandbox.h"

#include <cjson/cJSON.h>

/* Sets `profile` to the file that these functions read. */
void profile_everything(void);

/* An array of the records of one type, which lasts until the next call. Asserts that every line
 * is JSON. */
const cJSON *records(const char *type);

size_t record_count(const char *type);

/* Counted from 0, or from -1 for the last. Asserts that there is one. */
const cJSON *record_at(const char *type, int index);

/* 0 and "" for a member that is absent. */
uint64_t number_in(const cJSON *record, const char *key);
const char *text_in(const cJSON *record, const char *key);

/* The sum of a member over the `gpu` records of one unit. */
uint64_t gpu_total(const char *unit, const char *key);

/* How many dispatches ran an adaptive variant. */
uint64_t variant_dispatches(void);

#endif
