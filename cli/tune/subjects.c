#include "cli/tune/subjects.h"

#include "os/files.h"
#include "os/process.h"
#include "toolkit/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define END_STRING(array) ((array)[sizeof(array) - 1] = 0)

typedef struct Reading {
    Subjects *subjects;
    const char *folder;
    bool is_observation;
    size_t round, arm;
} Reading;

Candidate *candidate_in_arm(const Subject *subject, size_t arm) {
    Candidate *candidate =
        arm && arm <= subject->candidate_count ? &subject->candidates[arm - 1] : NULL;
    return candidate && !candidate->is_refused ? candidate : NULL;
}

static Subject *find_subject(const Reading *reading, const StudyHeader *header,
                             const StudyShader *shader) {
    Subjects *subjects = reading->subjects;
    char *key =
        allocated(os_format("%s\n%s\n%s", header->program, header->device.text, shader->name));
    size_t place = table_get(&subjects->places, key);
    if (place == TABLE_ABSENT && reading->is_observation) {
        place = subjects->count;
        table_set(&subjects->places, key, place);
        *APPEND(subjects->items, subjects->count) =
            (Subject){text("%s", header->program), text("%s", header->device.text),
                      text("%s", shader->name), .survey = shader->survey};
    }
    free(key);
    return place == TABLE_ABSENT ? NULL : &subjects->items[place];
}

static void add_samples(Subject *subject, const uint32_t *report) {
    size_t stride = 1 + subject->survey.word_count;
    for (const uint32_t *slot = report; slot + stride <= report + HONE_REPORT_WORDS;
         slot += stride) {
        if (!*slot)
            continue;
        Sample *sample = APPEND(subject->samples, subject->sample_count);
        sample->invocations = *slot;
        memcpy(sample->values, slot + 1, (stride - 1) * sizeof *slot);
    }
}

static void add_times(StudyTimes *sum, const StudyTimes *more) {
    sum->creation_ns += more->creation_ns;
    sum->first_ns += more->first_ns;
    sum->first_count += more->first_count;
    sum->later_ns += more->later_ns;
    sum->later_count += more->later_count;
}

static void add_shader(const Reading *reading, const StudyHeader *header, const StudyShader *shader,
                       const uint32_t *report) {
    Subject *subject = find_subject(reading, header, shader);
    if (!subject)
        return;
    if (report && memcmp(&subject->survey, &shader->survey, sizeof shader->survey) == 0)
        add_samples(subject, report);
    if (subject->rounds && shader->is_guarded == (reading->arm > 0))
        add_times(&subject->rounds[reading->round][reading->arm], &shader->times);
}

static void *take_bytes(OsBytes *rest, size_t size) {
    if (rest->size < size)
        fail(STATUS_FAILED, "the layer that ran is not of this release; try `hone doctor`");
    rest->data += size;
    rest->size -= size;
    return rest->data - size;
}

static void read_device(const Reading *reading, OsBytes rest) {
    StudyHeader *header = take_bytes(&rest, sizeof *header);
    END_STRING(header->version);
    END_STRING(header->program);
    END_STRING(header->device.text);
    END_STRING(header->obstacle);
    if (!same_text(header->version, hone_version()))
        fail(STATUS_FAILED, "the layer that ran is of release %s", printable(header->version));
    reading->subjects->device_count++;
    if (*header->obstacle)
        reading->subjects->obstacle = printable(header->obstacle);
    while (rest.size) {
        StudyShader *shader = take_bytes(&rest, sizeof *shader);
        END_STRING(shader->name);
        const uint32_t *report =
            shader->has_report ? take_bytes(&rest, HONE_REPORT_WORDS * sizeof *report) : NULL;
        if (shader->survey.word_count <= HONE_MAX_UNIFORM_WORDS)
            add_shader(reading, header, shader, report);
    }
}

static void read_study_file(const char *name, int error, void *context) {
    const Reading *reading = context;
    if (error || !ends_with(name, ".study"))
        return;
    const char *path = text("%s/%s", reading->folder, name);
    OsBytes bytes;
    if (!os_read_file(path, (size_t)1 << 30, &bytes))
        fail(STATUS_FAILED, "cannot read %s: %s", path, os_error_text(errno));
    read_device(reading, bytes);
    free(bytes.data);
}

void read_observations(Subjects *subjects, const char *folder) {
    os_visit_files(folder, read_study_file, &(Reading){subjects, folder, .is_observation = true});
}

void read_times(Subjects *subjects, const char *folder, size_t round, size_t arm) {
    os_visit_files(folder, read_study_file, &(Reading){subjects, folder, false, round, arm});
}
