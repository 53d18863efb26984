/* A record is a RecordHeader, and for each subject a SubjectHeader, its words and its samples. */
#include "tuning/record.h"

#include <stdlib.h>
#include <string.h>

#define END_STRING(array) ((array)[sizeof(array) - 1] = 0)

typedef struct SubjectHeader {
    Measures measures;
    uint32_t word_count, sample_count, reading_count, unused;
} SubjectHeader;

static const char *const step_names[] = {"none", "observe", "measure", "time"};

const char *step_name(Step step) {
    return step_names[step];
}

Step step_named(const char *name) {
    for (Step step = STEP_NONE; name && step <= STEP_TIME; step++)
        if (strcmp(name, step_names[step]) == 0)
            return step;
    return STEP_NONE;
}

/* Without data to fill, it only measures. */
static void put(OsBytes *record, const void *data, size_t size) {
    if (record->data && size)
        memcpy(record->data + record->size, data, size);
    record->size += size;
}

static void put_all(OsBytes *record, const RecordHeader *header, Subject *const *subjects,
                    size_t count) {
    put(record, header, sizeof *header);
    for (size_t i = 0; i < count; i++) {
        const Observation *seen = &subjects[i]->observation;
        SubjectHeader subject = {subjects[i]->measures, seen->word_count, seen->sample_count,
                                 seen->reading_count, 0};
        put(record, &subject, sizeof subject);
        put(record, seen->words, seen->word_count * sizeof *seen->words);
        put(record, seen->samples, seen->sample_count * sample_size(seen));
    }
}

OsBytes record_write(const RecordHeader *header, Subject *const *subjects, size_t count) {
    OsBytes measured = {0};
    put_all(&measured, header, subjects, count);
    OsBytes record = {malloc(measured.size), 0};
    put_all(&record, header, subjects, count);
    return record;
}

static void *take(OsBytes *rest, size_t size) {
    if (rest->size < size)
        return NULL;
    rest->data += size;
    rest->size -= size;
    return rest->data - size;
}

static bool take_subject(OsBytes *rest, Subject *subject) {
    SubjectHeader header;
    const void *bytes = take(rest, sizeof header);
    if (!bytes)
        return false;
    memcpy(&header, bytes, sizeof header);
    if (header.word_count > HONE_MAX_UNIFORM_WORDS || header.sample_count > MAX_SAMPLES)
        return false;
    END_STRING(header.measures.name);
    *subject = (Subject){.measures = header.measures};
    Observation *seen = &subject->observation;
    *seen = (Observation){header.word_count, header.sample_count, header.reading_count, NULL, NULL};
    seen->words = take(rest, seen->word_count * sizeof *seen->words);
    seen->samples = take(rest, seen->sample_count * sample_size(seen));
    return seen->words && seen->samples;
}

bool record_read(OsBytes record, RecordHeader *header, RecordVisitor *visit, void *context) {
    const void *bytes = take(&record, sizeof *header);
    if (!bytes)
        return false;
    memcpy(header, bytes, sizeof *header);
    END_STRING(header->version);
    END_STRING(header->program);
    END_STRING(header->device.text);
    END_STRING(header->obstacle);
    if (strcmp(header->version, hone_version()) != 0)
        return false;
    for (Subject subject; record.size; visit(header, &subject, context))
        if (!take_subject(&record, &subject))
            return false;
    return true;
}
