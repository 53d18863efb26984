/* hone ab. Each run's profile goes to the reader of saved profiles, after a record of how the run
 * went. For --profile, the same bytes go to a journal. */
#include "cli/launch/caches.h"
#include "cli/launch/launch.h"
#include "cli/report/present.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Trial {
    const Arguments *arguments;
    const Settings *settings; /* side B's */
    size_t runs;
    bool warm_cache;
    const char *run_profile;
    const char *journal; /* NULL if it is not wanted, or could not be written */
    Profile profile;
    bool has_shown_errors;
} Trial;

static bool add_to_profile(const char *data, size_t size, void *context) {
    Trial *trial = context;
    exit_if_interrupted();
    profile_feed(&trial->profile, data, size);
    if (trial->journal && !os_append(trial->journal, data, size)) {
        warn("the runs cannot be saved: %s: %s", trial->journal, os_error_text(errno));
        os_remove_tree(trial->journal);
        trial->journal = NULL;
    }
    return true;
}

static cJSON *begin_record(const char *type) {
    cJSON *record = allocated(cJSON_CreateObject());
    cJSON_AddStringToObject(record, "type", type);
    cJSON_AddStringToObject(record, "process", "hone-ab");
    return record;
}

static void end_record(Trial *trial, cJSON *record) {
    const char *line = as_utf8(keep(cJSON_PrintUnformatted(record)));
    add_to_profile(line, strlen(line), trial);
    add_to_profile("\n", 1, trial);
    cJSON_Delete(record);
}

static void record_comparison(Trial *trial) {
    cJSON *record = begin_record("comparison");
    cJSON_AddNumberToObject(record, "format", PROFILE_FORMAT);
    cJSON_AddStringToObject(record, "command", quoted_command(trial->arguments));
    cJSON_AddStringToObject(record, "cache", trial->warm_cache ? "warm" : "cold");
    cJSON_AddStringToObject(record, "settings", describe_settings(trial->settings));
    cJSON_AddStringToObject(record, "skip_shaders",
                            settings_text(trial->settings, SETTING_SKIP_SHADERS));
    end_record(trial, record);
}

static bool add_to_hash(const char *data, size_t size, void *state) {
    exit_if_interrupted();
    XXH3_64bits_update(state, data, size);
    return true;
}

static const char *hash_of_file(const char *path, Side side) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    if (os_read_pieces(path, add_to_hash, &state))
        return text("%016llx", (unsigned long long)XXH3_64bits_digest(&state));
    if (side == SIDE_A)
        fail(STATUS_FAILED, "cannot compare %s: %s", path, os_error_text(errno));
    return "unreadable";
}

static const char *hash_of_output(const Arguments *arguments, Side side) {
    const char *hashes = NULL;
    for (size_t i = 0; i < arguments->option_count; i++)
        if (same_text(arguments->options[i].name, "compare"))
            hashes = joined(hashes, ",", hash_of_file(arguments->options[i].value, side));
    return hashes ? hashes : hash_of_file(scratch_path(OUTPUT_FILE), side);
}

static void record_run(Trial *trial, Side side, const OsOutcome *outcome) {
    cJSON *record = begin_record("run");
    cJSON_AddStringToObject(record, "side", side == SIDE_A ? "a" : "b");
    cJSON_AddNumberToObject(record, "wall_ns", (double)outcome->wall_ns);
    cJSON_AddBoolToObject(record, "stopped", outcome->timed_out);
    /* A stopped run counts as a success, so that a crash on the other side stands out. */
    cJSON_AddNumberToObject(record, "status", outcome->timed_out ? 0 : outcome->status);
    if (!outcome->timed_out)
        cJSON_AddStringToObject(record, "output", hash_of_output(trial->arguments, side));
    end_record(trial, record);

    if (!os_read_pieces(trial->run_profile, add_to_profile, trial) && errno != ENOENT)
        warn("cannot read the run's profile: %s", os_error_text(errno));
    add_to_profile("\n", 1, trial);
}

/* Each side has its own cache, which a cold run starts by emptying. */
static void prepare_cache(const Trial *trial, Side side) {
    const char *folder = scratch_folder(side == SIDE_A ? "cache-a" : "cache-b", trial->warm_cache);
    redirect_driver_caches(folder);
    redirect_translator_caches(folder);
    if (option_value(trial->arguments, "program-cache"))
        os_set_environment("XDG_CACHE_HOME", folder);
}

/* An interruption replaces no file with a part of the runs, but shows what they gave. */
static void keep_finished_runs(const Trial *trial) {
    const char *saved_profile = option_value(trial->arguments, "profile");
    progress_end();
    if (trial->journal && !os_exists(saved_profile))
        copy_file(trial->journal, saved_profile);
    discard_scratch();
    Report report = report_create(&trial->profile);
    report_print(&report);
}

static OsOutcome run_side(Trial *trial, Side side, const char *step) {
    progress("%s, %s Hone", step, side == SIDE_A ? "without" : "with");
    export_baseline(trial->settings, side == SIDE_A);
    prepare_cache(trial, side);
    os_remove_tree(trial->run_profile);
    OsOutcome outcome = run_program(trial->arguments);
    if (os_interruption() && trial->profile.run_count >= SIDE_COUNT)
        keep_finished_runs(trial);
    exit_if_interrupted();
    if (outcome.status && !outcome.timed_out && !trial->has_shown_errors) {
        warn("the program ended with status %d", outcome.status);
        show_program_errors();
        trial->has_shown_errors = true;
    }
    return outcome;
}

static void run_trial(Trial *trial) {
    export_setting(SETTING_PROFILE, trial->run_profile);
    record_comparison(trial);
    run_side(trial, SIDE_A, "warm-up");
    run_side(trial, SIDE_B, "warm-up");
    if (!os_exists(trial->run_profile))
        warn("the layer did not run during the warm-up");
    for (size_t turn = 0; turn < SIDE_COUNT * trial->runs; turn++) {
        const char *step = text("run %zu/%zu", turn / SIDE_COUNT + 1, trial->runs);
        OsOutcome outcome = run_side(trial, side_of_turn(turn), step);
        record_run(trial, side_of_turn(turn), &outcome);
    }
    progress_end();
}

static Status compare(const Arguments *arguments) {
    const char *cache = option_value(arguments, "cache");
    if (cache && !same_text(cache, "cold") && !same_text(cache, "warm"))
        bad_usage(arguments, "--cache cannot be '%s' (expected cold or warm)", cache);
    const char *saved_profile = option_value(arguments, "profile");
    export_given_settings(arguments);
    check_report_destinations(arguments, NULL);
    static Trial trial;
    trial = (Trial){.arguments = arguments,
                    .settings = checked_settings_in_force(),
                    .runs = option_count(arguments, "runs", 1, 10000, 10),
                    .warm_cache = same_text(cache, "warm"),
                    .run_profile = scratch_path("profile"),
                    .journal = saved_profile ? scratch_path("journal") : NULL};
    enable_layer();
    run_trial(&trial);

    bool saved = !saved_profile || (trial.journal && copy_file(trial.journal, saved_profile));
    exit_if_interrupted();
    discard_scratch();
    if (trial.profile.too_new)
        fail(STATUS_FAILED, "the layer that ran writes a later format, and needs a newer command");
    Report report = report_create(&trial.profile);
    saved &= present_report(&report, arguments);
    return saved && !report.checks.failed ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {
    {"runs", "N", "Timed runs of each side. Default: 10.", 0},
    {"seconds", "S", "Stop each run after this long.", 0},
    {"cache", "cold|warm", "Empty the private shader caches for each run, or not. Default: cold.",
     0},
    {"program-cache", NULL, "Treat what the program keeps in XDG_CACHE_HOME in the same way.", 0},
    {"compare", "FILE", "Compare this file after each run, in place of standard output.", 0},
    JSON_OPTION,
    HTML_OPTION,
    {0}};

const Command ab_command = {
    .name = "ab",
    .usage = "[OPTION]... [SETTING]... -- PROGRAM [ARGUMENT]...",
    .summary = "time a program without and with the optimizer",
    .details = "Runs PROGRAM in turns at level=off and with the given settings, and compares wall\n"
               "time, creation time and GPU time. --profile saves the runs for `hone report`.\n"
               "Fails if the program does, if its output differs, or if the layer never ran.",
    .options = options,
    .takes_settings = true,
    .takes_program = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = compare};
