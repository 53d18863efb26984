/* Reads back the profile that a test has made, asserting that every line is JSON. */
#ifndef TESTS_LAYER_RECORDS_H
#define TESTS_LAYER_RECORDS_H

#include "sandbox.h"

#include <cjson/cJSON.h>

/* Sets `profile` to the file that these functions read. */
void profile_everything(void);

size_t record_count(const char *type);

/* Counted from 0, or from -1 for the last. Asserts that there is one. It lasts until the next
 * read, and its `next` is the following record of its type. */
const cJSON *record_at(const char *type, int index);

/* 0 and "" for a member that is absent. */
uint64_t number_in(const cJSON *record, const char *key);
const char *text_in(const cJSON *record, const char *key);

/* The `turns` record that counts, of this scope; for "pipelines", of those that begin with this id.
 * Asserts that there is one. It lasts until the next read. */
const cJSON *turns_of(const char *scope, uint64_t pipeline);

/* The sum of a `turns` record's batches on side 0 or 1. */
uint64_t side_total(const cJSON *turns, int side);

/* The sum of a member over the `gpu` records of one unit. */
uint64_t gpu_total(const char *unit, const char *key);

#endif
