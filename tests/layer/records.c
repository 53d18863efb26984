#include "records.h"

static const char path[] = "new folder/profile.jsonl";

void profile_everything(void) {
    setenv("HONE_PROFILE", path, true);
}

/* The array lasts until the next call. */
static const cJSON *records(const char *type) {
    static cJSON *list;
    cJSON_Delete(list);
    list = cJSON_CreateArray();
    char *text = read_file(path, NULL);
    assert_non_null(text);
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = 0;
        cJSON *record = cJSON_ParseWithOpts(line, NULL, true);
        if (!record || !*text_in(record, "process"))
            fail_msg("not a record: %s", line);
        if (strcmp(text_in(record, "type"), type) == 0)
            cJSON_AddItemToArray(list, record);
        else
            cJSON_Delete(record);
    }
    free(text);
    return list;
}

size_t record_count(const char *type) {
    return (size_t)cJSON_GetArraySize(records(type));
}

const cJSON *record_at(const char *type, int index) {
    const cJSON *list = records(type);
    const cJSON *record =
        cJSON_GetArrayItem(list, index < 0 ? cJSON_GetArraySize(list) + index : index);
    assert_non_null(record);
    return record;
}

uint64_t number_in(const cJSON *record, const char *key) {
    const cJSON *member = cJSON_GetObjectItem(record, key);
    return member ? (uint64_t)member->valuedouble : 0;
}

const char *text_in(const cJSON *record, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(record, key));
    return text ? text : "";
}

const cJSON *turns_of(const char *scope, uint64_t pipeline) {
    const cJSON *list = records("turns"), *record, *last = NULL;
    cJSON_ArrayForEach (record, list) {
        const cJSON *first = cJSON_GetArrayItem(cJSON_GetObjectItem(record, "pipelines"), 0);
        if (strcmp(text_in(record, "of"), scope) == 0 &&
            (!first || (uint64_t)first->valuedouble == pipeline))
            last = record;
    }
    assert_non_null(last);
    return last;
}

uint64_t side_total(const cJSON *turns, int side) {
    uint64_t total = 0;
    const cJSON *batch;
    cJSON_ArrayForEach (batch, cJSON_GetObjectItem(turns, "batches"))
        total += (uint64_t)cJSON_GetArrayItem(batch, side)->valuedouble;
    return total;
}

uint64_t gpu_total(const char *unit, const char *key) {
    uint64_t total = 0;
    const cJSON *list = records("gpu"), *record;
    cJSON_ArrayForEach (record, list)
        if (strcmp(text_in(record, "unit"), unit) == 0)
            total += number_in(record, key);
    return total;
}
