#include "layer/tuning/adaptive.h"

#include "layer/base/array.h"
#include "layer/base/scratch.h"
#include "tuning/judgement.h"
#include "tuning/update.h"

#include <stdio.h>

enum {
    TRIAL_LAUNCHES = 3,
    /* In launches that meet new shaders. Those that were created and never run stay new, and each
     * look at them compiles them twice. */
    SHORT_REST = 1,
    LONG_REST = 8
};

typedef struct Changes {
    Device *device;
    DeviceName device_name;
    bool logs_fates;
    NewEntry *entries;
    size_t count, capacity;
    bool is_incomplete;
    Scratch scratch; /* for all that the entries point to */
} Changes;

static Changes begin_changes(Device *device, bool logs_fates) {
    return (Changes){device, device_name_of(device), .logs_fates = logs_fates};
}

static void *keep(Changes *changes, const void *data, size_t size) {
    void *copy = scratch_copy(&changes->scratch, data, 1, size);
    changes->is_incomplete |= !copy;
    return copy;
}

static const char *keep_text(Changes *changes, const char *text) {
    return keep(changes, text, strlen(text) + 1);
}

static void add_change(Changes *changes, NewEntry entry) {
    entry.device = changes->device_name.text;
    entry.shader = keep_text(changes, entry.shader);
    entry.is_fast = is_at_level_fast(changes->device);
    if (entry.pairs)
        entry.pairs = keep(changes, entry.pairs, sizeof *entry.pairs);
    if (entry.remark)
        entry.remark = keep_text(changes, entry.remark);
    if (ARRAY_RESERVE(changes->entries, changes->capacity, changes->count + 1))
        changes->entries[changes->count++] = entry;
    else
        changes->is_incomplete = true;
}

static void finish_changes(Changes *changes) {
    const Instance *instance = changes->device->instance;
    const char *path = setup_of(instance)->path;
    UpdateError error = {"out of memory"};
    if (changes->count && !changes->is_incomplete)
        error = tuning_update(path, changes->entries, changes->count);
    if (changes->count && *error.text)
        log_warning(&instance->log, "adaptive cannot write %s: %s", path, error.text);
    free(changes->entries);
    scratch_free(&changes->scratch);
}

static void add_rest(Changes *changes, uint32_t launches) {
    add_change(changes, (NewEntry){ENTRY_REST, .shader = "", .launches = launches});
}

static void log_fate(const Changes *changes, const char *shader, const char *fate) {
    if (changes->logs_fates)
        log_line(&changes->device->instance->log, LOG_SUMMARY, "adaptive %s %s", shader, fate);
}

static bool is_new(const Device *device, const Sighting *sighting) {
    return sighting && sighting->may_be_refined && !own_entry_for(device, sighting->name);
}

static bool has_idle_shader(const Device *device) {
    const HandleMap *by_name = &sightings_of(device)->by_name;
    for (size_t i = 0; i < by_name->capacity; i++) {
        const Sighting *sighting = by_name->slots[i].value;
        if (is_new(device, sighting) &&
            !(sighting->subject && run_count(&sighting->subject->measures.timing)))
            return true;
    }
    return false;
}

static void add_observed(Changes *changes, Subject **subjects, size_t count) {
    Device *device = changes->device;
    choose_trials(subjects, count, UINT64_MAX);
    for (size_t i = 0; i < count; i++) {
        const Subject *subject = subjects[i];
        NewEntry entry = {ENTRY_TRIED, .shader = subject->measures.name};
        if (!is_new(device, find_sighting(sightings_of(device), entry.shader)))
            continue;
        if (is_undecided(subject->fate)) {
            entry.kind = ENTRY_TRIAL;
            entry.launches = TRIAL_LAUNCHES;
            entry.guards = keep(changes, subject->guards, sizeof *subject->guards);
            log_fate(changes, entry.shader, "is on trial from the next launch");
        } else {
            entry.remark = fate_text(subject->fate);
        }
        add_change(changes, entry);
    }
    add_rest(changes, has_idle_shader(device) ? LONG_REST : SHORT_REST);
}

/* The trial as it is after this launch, if nothing is learnt. Its pairs are the caller's. */
static NewEntry continued_trial(Changes *changes, const TuningEntry *trial, Pairs *pairs) {
    char name[SHADER_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", TEXT_ARGUMENTS(trial->shader));
    Guards *guards = scratch_array(&changes->scratch, 1, sizeof *guards);
    if (guards)
        tuning_guards(trial, guards);
    changes->is_incomplete |= !guards;
    *pairs = (Pairs){0};
    tuning_pairs(trial, pairs);
    return (NewEntry){ENTRY_TRIAL, .shader = keep_text(changes, name),
                      .launches = trial->launches - 1, .guards = guards, .pairs = pairs};
}

static void add_judged(Changes *changes, NewEntry trial, Pairs *pairs) {
    Sighting *sighting = find_sighting(sightings_of(changes->device), trial.shader);
    if (!sighting || !sighting->subject) {
        trial.only_removes = trial.launches == 0; /* it is new again when it next runs */
        add_change(changes, trial);
        return;
    }
    const Measures *measures = &sighting->subject->measures;
    pairs_add_all(pairs, &measures->pairs);
    Fate fate = judge_trial(pairs, &measures->timing, measures->is_guarded);
    SpeedText speed = speed_text(pairs);
    /* A launch saves many times, in case it is killed. Its last verdict is the one that counts. */
    trial.retracts = sighting->was_kept;
    sighting->was_kept = fate == FATE_KEPT;
    if (fate == FATE_KEPT) {
        add_change(changes, (NewEntry){ENTRY_SHADER, .shader = trial.shader, .guards = trial.guards,
                                       .remark = speed.text});
        Line line = {0};
        line_add(&line, "kept: %s", speed.text);
        log_fate(changes, trial.shader, line.text);
    } else if (is_undecided(fate) && trial.launches > 0) {
        add_change(changes, trial);
        log_fate(changes, trial.shader, "stays on trial");
    } else {
        add_change(changes, (NewEntry){ENTRY_TRIED, .shader = trial.shader,
                                       .retracts = trial.retracts, .remark = fate_text(fate)});
        log_fate(changes, trial.shader, fate_text(fate));
    }
}

static void add_trials(Changes *changes, bool judges) {
    const TuningFile *file = &setup_of(changes->device->instance)->file;
    for (const TuningEntry *it = file->entries; it < file->entries + file->entry_count; it++) {
        if (!is_open_trial(it) || !is_own_entry(changes->device, it))
            continue;
        Pairs pairs;
        NewEntry trial = continued_trial(changes, it, &pairs);
        if (changes->is_incomplete)
            return;
        if (judges)
            add_judged(changes, trial, &pairs);
        else
            add_change(changes, trial);
    }
}

void adaptive_count_launch(Device *device, Step step) {
    Changes changes = begin_changes(device, false);
    const TuningEntry *rest = own_entry_for(device, "");
    if (step == STEP_MEASURE)
        add_trials(&changes, false);
    else if (step == STEP_OBSERVE)
        add_rest(&changes, LONG_REST);
    else if (rest)
        add_rest(&changes, rest->launches - 1);
    finish_changes(&changes);
}

void adaptive_save(Device *device, bool logs_fates) {
    Sightings *sightings = sightings_of(device);
    if (!os_lock_briefly(&sightings->lock))
        return;
    Changes changes = begin_changes(device, logs_fates);
    size_t count;
    Subject **subjects = sightings_list_subjects(sightings, &count);
    if (count && sightings->step == STEP_OBSERVE)
        add_observed(&changes, subjects, count);
    else if (count)
        add_trials(&changes, true);
    os_unlock(&sightings->lock);
    free(subjects);
    finish_changes(&changes);
}
