#include "cli/tune/runs.h"

#include "cli/launch/background.h"
#include "cli/launch/caches.h"
#include "cli/launch/output.h"
#include "cli/tune/saving.h"
#include "tuning/record.h"

#include <stdlib.h>

/* Early ones, since a short run has no others; and later ones, since those may be a title screen.
 */
#define CHECKED_FRAMES "3,10,30,100,1000"

enum {
    OBSERVING_PERCENT = 40 /* of the budget, at most: measuring takes as long, and compiles more */
};

typedef struct Plan {
    Step step;
    const char *tuning; /* a file, or "off" */
    const char *purpose;
    bool takes_pictures;
    uint64_t most_ns;
} Plan;

uint64_t time_left_ns(const Runner *runner) {
    uint64_t now_ns = os_now_ns();
    return runner->deadline_ns > now_ns ? runner->deadline_ns - now_ns : 0;
}

bool has_room_for(const Runner *runner, size_t runs) {
    return runner->count + runs <= runner->most_runs &&
           runs * runner->last_wall_ns < time_left_ns(runner);
}

/* The profiler is what reads frames. */
static const char *prepare_pictures(const Runner *runner, bool takes_pictures) {
    const char *folder =
        takes_pictures ? scratch_folder(text("pictures-%zu", runner->count), false) : NULL;
    os_set_environment(PICTURE_FOLDER_VARIABLE, folder);
    if (settings_is(runner->settings, SETTING_CHECK_FRAMES, ""))
        export_setting(SETTING_CHECK_FRAMES, folder ? CHECKED_FRAMES : NULL);
    if (!settings_path(runner->settings, SETTING_PROFILE))
        export_setting(SETTING_PROFILE, folder ? text("%s/profile", folder) : NULL);
    return folder;
}

static uint64_t time_limit_ns(const Runner *runner, const Plan *plan) {
    uint64_t limit_ns = option_time_limit_ns(runner->arguments);
    if (runner->deadline_ns == UINT64_MAX)
        return limit_ns;
    uint64_t most_ns = 1 + (plan->most_ns ? plan->most_ns : time_left_ns(runner));
    return limit_ns && limit_ns < most_ns ? limit_ns : most_ns;
}

static const char *output_of(const Runner *runner, const Plan *plan, const Run *run,
                             const uint64_t *stamps) {
    Output output = read_output(runner->arguments, stamps);
    bool is_reference = plan->step == STEP_OBSERVE && !run->status && !run->was_stopped;
    if (is_reference && output.failure)
        fail(STATUS_FAILED, "%s", output.failure);
    if (is_reference && output.stale)
        fail(STATUS_FAILED, "cannot compare %s: the program did not write it", output.stale);
    if (option_value(runner->arguments, "compare"))
        return run->was_stopped && (output.failure || output.stale) ? NULL : output.hashes;
    /* How far a stopped program got is a matter of its speed. */
    OsBytes nothing;
    bool is_empty = os_read_file(scratch_path(OUTPUT_FILE), 0, &nothing);
    free(nothing.data);
    return run->was_stopped || (is_empty && plan->step == STEP_OBSERVE) ? NULL : output.hashes;
}

/* All runs share caches that start empty, so each piece of code is compiled once. */
static Run run_once(Runner *runner, Plan plan) {
    progress("run %zu: %s", ++runner->count, plan.purpose);
    Run run = {.folder = scratch_folder("records", false),
               .pictures = prepare_pictures(runner, plan.takes_pictures)};
    redirect_caches(runner->arguments, runner->settings, scratch_folder("cache", true));
    os_set_environment(TUNE_FOLDER_VARIABLE, run.folder);
    os_set_environment(TUNE_STEP_VARIABLE, step_name(plan.step));
    export_setting(SETTING_TUNING, plan.tuning);
    const uint64_t *stamps = stamp_output(runner->arguments);
    OsOutcome outcome = run_until_devices_close(runner->arguments, time_limit_ns(runner, &plan));
    exit_if_interrupted();
    runner->last_wall_ns = outcome.wall_ns;
    run.was_stopped = outcome.timed_out || was_asked_to_end(outcome);
    run.status = run.was_stopped ? 0 : outcome.status;
    run.output = output_of(runner, &plan, &run, stamps);
    return run;
}

noreturn void fail_for_status(Run run, const char *when) {
    show_program_errors();
    fail(STATUS_FAILED, "the program ended with status %d %s", run.status, when);
}

Run run_observing(Runner *runner) {
    Run run = run_once(runner, (Plan){STEP_OBSERVE, "off", "observing", true,
                                      time_left_ns(runner) / 100 * OBSERVING_PERCENT});
    if (run.status)
        fail_for_status(run, "while it was observed");
    if (!has_seen_device()) {
        check_layer_reached_scratch();
        show_program_errors();
        fail(STATUS_FAILED, "the layer never saw a device%s",
             run.was_stopped ? " before the program was stopped" : "; try `hone doctor`");
    }
    return run;
}

static const char *write_guards(const Runner *runner, const Shaders *shaders, EntryKind kind,
                                const bool *removed) {
    NewEntry *entries = NULL;
    size_t count = 0, place = 0;
    for (size_t i = 0; i < shaders->count; i++) {
        const TunedShader *shader = shader_at(shaders, i);
        if (!is_in_play(shader))
            continue;
        if (!removed || !removed[place])
            *APPEND(entries, count) = entry_for_shader(shader, kind, runner->is_fast);
        place++;
    }
    const char *path = scratch_path("guards");
    os_remove_tree(path);
    if (!update_tuning(path, entries, count))
        exit(STATUS_FAILED);
    free(entries);
    return path;
}

Run run_measuring(Runner *runner, const Shaders *shaders) {
    const char *trials = write_guards(runner, shaders, ENTRY_TRIAL, NULL);
    return run_once(runner, (Plan){STEP_MEASURE, trials, .purpose = "measuring"});
}

Run run_untuned(Runner *runner, const char *purpose, bool takes_pictures) {
    return run_once(runner, (Plan){STEP_TIME, "off", purpose, .takes_pictures = takes_pictures});
}

Run run_tuned(Runner *runner, const Shaders *shaders, const bool *removed, const char *purpose,
              bool takes_pictures) {
    const char *tuning = write_guards(runner, shaders, ENTRY_SHADER, removed);
    return run_once(runner, (Plan){STEP_TIME, tuning, purpose, .takes_pictures = takes_pictures});
}
