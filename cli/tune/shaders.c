#include "cli/tune/shaders.h"

#include "os/process.h"
#include "toolkit/support.h"
#include "tuning/record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reading {
    Shaders *shaders;
    const char *folder;
    RecordVisitor *visit;
} Reading;

static char *key_of(const char *device, const Subject *subject) {
    return allocated(os_format("%s\n%s", device, subject->measures.name));
}

static TunedShader *find_shader(const Shaders *shaders, const char *device,
                                const Subject *subject) {
    char *key = key_of(device, subject);
    size_t place = table_get(&shaders->places, key);
    free(key);
    return place == TABLE_ABSENT ? NULL : shader_at(shaders, place);
}

static void note_place(Shaders *shaders, size_t place) {
    const TunedShader *shader = shader_at(shaders, place);
    char *key = key_of(shader->device, &shader->subject);
    table_set(&shaders->places, key, place);
    free(key);
}

static TunedShader *add_shader(Shaders *shaders, const char *device, const Subject *subject) {
    TunedShader *shader = keep(calloc(1, sizeof *shader));
    shader->device = text("%s", device);
    memcpy(shader->subject.measures.name, subject->measures.name, sizeof subject->measures.name);
    shaders->subjects = make_room(shaders->subjects, shaders->count, sizeof(Subject *));
    shaders->subjects[shaders->count] = &shader->subject;
    note_place(shaders, shaders->count++);
    return shader;
}

static void add_program(TunedShader *shader, const char *program) {
    for (size_t i = 0; i < shader->program_count; i++)
        if (same_text(shader->programs[i], program))
            return;
    *APPEND(shader->programs, shader->program_count) = text("%s", program);
}

static void add_measures(Measures *sum, const Measures *more) {
    sum->is_vertex |= more->is_vertex;
    sum->is_guarded |= more->is_guarded;
    sum->has_fast_words |= more->has_fast_words;
    timing_add(&sum->timing, &more->timing);
    sum->paired_count += more->paired_count;
    pairs_add_all(&sum->pairs, &more->pairs);
}

static void add_observed(const RecordHeader *header, const Subject *seen, void *shaders) {
    TunedShader *shader = find_shader(shaders, header->device.text, seen);
    if (!shader)
        shader = add_shader(shaders, header->device.text, seen);
    add_program(shader, header->program);
    add_measures(&shader->subject.measures, &seen->measures);
    observation_merge(&shader->subject.observation, &seen->observation);
}

static void add_latest(const RecordHeader *header, const Subject *seen, void *shaders) {
    TunedShader *shader = find_shader(shaders, header->device.text, seen);
    if (shader)
        add_measures(&shader->latest, &seen->measures);
}

static void read_record(const char *name, int error, void *context) {
    const Reading *reading = context;
    if (error || !ends_with(name, RECORD_EXTENSION))
        return;
    const char *path = text("%s/%s", reading->folder, name);
    OsBytes bytes;
    if (!os_read_file(path, (size_t)1 << 30, &bytes))
        fail(STATUS_FAILED, "cannot read %s: %s", path, os_error_text(errno));
    RecordHeader header;
    if (!record_read(bytes, &header, reading->visit, reading->shaders))
        fail(STATUS_FAILED, "the layer that ran is not of this release; try `hone doctor`");
    if (*header.obstacle)
        reading->shaders->obstacle = printable(header.obstacle);
    free(bytes.data);
}

void plan_trials(Shaders *shaders, const char *folder, uint64_t compile_budget_ns) {
    os_visit_files(folder, read_record, &(Reading){shaders, folder, add_observed});
    choose_trials(shaders->subjects, shaders->count, compile_budget_ns);
    for (size_t i = 0; i < shaders->count; i++)
        note_place(shaders, i);
}

void read_latest(Shaders *shaders, const char *folder) {
    for (size_t i = 0; i < shaders->count; i++)
        shader_at(shaders, i)->latest = (Measures){0};
    os_visit_files(folder, read_record, &(Reading){shaders, folder, add_latest});
}

size_t count_shaders(const Shaders *shaders, bool (*counts)(Fate fate)) {
    size_t count = 0;
    for (size_t i = 0; i < shaders->count; i++)
        count += counts(shaders->subjects[i]->fate);
    return count;
}
