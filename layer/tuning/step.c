#include "layer/tuning/step.h"

#include "layer/tuning/adaptive.h"
#include "layer/tuning/addresses.h"
#include "layer/tuning/observing.h"
#include "layer/tuning/tuning.h"
#include "tuning/update.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* The program may be stopped at any moment, so saving gets this fraction of its time. */
    SAVING_SHARE = 50,
    /* An ordinary launch is played, and each save is a hitch. Its pauses grow from this. */
    FIRST_ADAPTIVE_PAUSE_NS = 1000000000
};

typedef struct Stepper {
    Sightings sightings;
    atomic_bool has_counted_launch, has_logged;
    char *record_path; /* under `hone tune` */

    OsMutex saving; /* protects the rest. It is taken before the twins' lock. */
    uint64_t start_ns, saved_work_count;
    _Atomic uint64_t next_save_ns;
} Stepper;

static Stepper *stepper_of(const Device *device) {
    return device->states[FEATURE_STEP];
}

static bool wants_twins(const Device *device) {
    return sightings_of(device)->step != STEP_TIME;
}

static bool needs_code(const Device *device, uint64_t hash) {
    (void)hash;
    return sightings_of(device)->step == STEP_OBSERVE;
}

static Shader *refine_twin(Device *device, const Request *request, VkShaderStageFlagBits stage) {
    Stepper *stepper = stepper_of(device);
    Step step = stepper->sightings.step;
    const TuningEntry *entry = own_entry_for(device, request->name);
    bool is_concerned = step == STEP_OBSERVE ? !entry : is_open_trial(entry);
    if (!is_concerned || !(stage & TUNED_STAGES))
        return NULL;
    if (!stepper->record_path && !atomic_exchange(&stepper->has_counted_launch, true))
        adaptive_count_launch(device, step);
    return step == STEP_OBSERVE ? observing_shader(device, request, stage)
                                : add_guards_of(device, request, entry);
}

static Side choose_side(const Device *device, uint64_t turn, Side drawn) {
    Sightings *sightings = sightings_of(device);
    return sightings->step == STEP_OBSERVE ? observing_side(sightings, turn) : drawn;
}

static OsBytes make_record(const Device *device) {
    Sightings *sightings = sightings_of(device);
    RecordHeader header = {.device = device_name_of(device)};
    snprintf(header.version, sizeof header.version, "%s", hone_version());
    snprintf(header.program, sizeof header.program, "%s", os_executable_name());
    if (!os_lock_briefly(&sightings->lock))
        return (OsBytes){0};
    if (sightings->obstacle)
        snprintf(header.obstacle, sizeof header.obstacle, "%s", sightings->obstacle);
    size_t count;
    Subject **subjects = sightings_list_subjects(sightings, &count);
    OsBytes record = subjects ? record_write(&header, subjects, count) : (OsBytes){0};
    os_unlock(&sightings->lock);
    free(subjects);
    return record;
}

static void save_record(const Device *device) {
    const char *path = stepper_of(device)->record_path;
    OsBytes record = make_record(device);
    if (!record.data || !os_write_private_file(path, record.data, record.size))
        log_warning(&device->instance->log, "cannot write %s: %s", path, os_error_text(errno));
    free(record.data);
}

static void save(Device *device, bool is_end) {
    Stepper *stepper = stepper_of(device);
    if (!os_lock_briefly(&stepper->saving))
        return;
    uint64_t now_ns = os_now_ns(), work_count = stepper->sightings.work_count;
    if (is_end || (now_ns >= stepper->next_save_ns && work_count != stepper->saved_work_count)) {
        stepper->next_save_ns = UINT64_MAX; /* so that other threads do not wait here */
        stepper->saved_work_count = work_count;
        sightings_collect_pairs(device);
        if (stepper->record_path)
            save_record(device);
        else
            adaptive_save(device, is_end && !atomic_exchange(&stepper->has_logged, true));
        uint64_t pause_ns = SAVING_SHARE * (os_now_ns() - now_ns);
        if (!stepper->record_path)
            pause_ns += FIRST_ADAPTIVE_PAUSE_NS + (now_ns - stepper->start_ns) / 2;
        stepper->next_save_ns = now_ns + pause_ns;
    }
    os_unlock(&stepper->saving);
}

static void save_if_due(Device *device) {
    if (os_now_ns() >= stepper_of(device)->next_save_ns)
        save(device, false);
}

static void save_at_end(Device *device) {
    save(device, true);
}

static bool join_command(Stepper *stepper, const char *folder) {
    stepper->record_path = os_format("%s/%" PRIu32 "-%" PRIx64 RECORD_EXTENSION, folder,
                                     os_process_id(), stepper->start_ns);
    return stepper->record_path != NULL;
}

static bool begin_adaptive_step(const Device *device, Stepper *stepper, const char *obstacle) {
    const Log *log = &device->instance->log;
    const char *path = setup_of(device->instance)->path;
    if (obstacle) {
        log_warning(log, "adaptive is off: %s", obstacle);
        return false;
    }
    /* A step that cannot be noted would be taken again at every launch. */
    if (!tuning_prepare_update(path)) {
        log_warning(log, "adaptive is off: cannot write %s: %s", path, os_error_text(errno));
        return false;
    }
    stepper->next_save_ns = stepper->start_ns + FIRST_ADAPTIVE_PAUSE_NS;
    log_line(log, LOG_SUMMARY, "adaptive: this launch %s",
             stepper->sightings.step == STEP_OBSERVE ? "observes" : "measures");
    return true;
}

/* Returns why an ordinary launch should not take its step, or NULL. */
static const char *find_obstacle(const Device *device, Sightings *sightings,
                                 const VkDeviceCreateInfo *info) {
    if (device->has_recorder_below) {
        sightings->stage_obstacle = "Fossilize would record the twins";
        return sightings->stage_obstacle;
    }
    if (sightings->step != STEP_OBSERVE)
        return NULL;
    sightings->observed_stages = stages_with_addresses(info, &sightings->stage_obstacle);
    return sightings->observed_stages ? NULL : sightings->stage_obstacle;
}

static void *start(Device *device, const VkDeviceCreateInfo *info) {
    Step step = step_of(device);
    Stepper *stepper = step != STEP_NONE && rewriter_of(device) ? malloc(sizeof *stepper) : NULL;
    if (!stepper)
        return NULL;
    *stepper = (Stepper){.sightings = {step, .lock = OS_MUTEX_INIT},
                         .saving = OS_MUTEX_INIT,
                         .start_ns = os_now_ns()};
    const char *obstacle = find_obstacle(device, &stepper->sightings, info);
    const char *folder = setup_of(device->instance)->command_folder;
    if (folder ? join_command(stepper, folder) : begin_adaptive_step(device, stepper, obstacle))
        return stepper;
    free(stepper);
    return NULL;
}

static void stop(Device *device) {
    Stepper *stepper = stepper_of(device);
    sightings_free(device, &stepper->sightings);
    free(stepper->record_path);
    free(stepper);
}

static const Observer observer = {
    .pipeline_created = sightings_add_pipeline,
    .pipeline_bound = sightings_bind_pipeline,
    .pipeline_destroyed = sightings_remove_pipeline,
    .work_timed = sightings_add_work,
    .results_read = save_if_due,
    .choose_side = choose_side,
};

const Feature step_feature = {.start = start,
                              .stop = stop,
                              .at_exit = save_at_end,
                              .needs_code = needs_code,
                              .wants_twins = wants_twins,
                              .refine_twin = refine_twin,
                              .observer = &observer};
