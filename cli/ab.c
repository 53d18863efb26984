/* hone ab. Each run's profile is appended to a journal after a record of how the run went, so the
 * report comes from the same reader as that of a saved profile. */
#include "launch.h"
#include "os/files.h"
#include "report_command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct Trial {
    const Arguments *arguments;
    const Settings *settings; /* side B's */
    size_t runs;
    bool warm_cache;
    const char *journal, *run_profile;
    bool has_shown_errors;
} Trial;

static void append_to_journal(const Trial *trial, const char *data, size_t size) {
    if (!os_append(trial->journal, data, size) || !os_append(trial->journal, "\n", 1))
        fail(STATUS_FAILED, "cannot write %s: %s", trial->journal, os_error_text(errno));
}

static cJSON *begin_record(const char *type) {
    cJSON *record = allocated(cJSON_CreateObject());
    cJSON_AddStringToObject(record, "type", type);
    cJSON_AddStringToObject(record, "process", "hone-ab");
    return record;
}

static void end_record(const Trial *trial, cJSON *record) {
    const char *line = as_utf8(keep(cJSON_PrintUnformatted(record)));
    append_to_journal(trial, line, strlen(line));
    cJSON_Delete(record);
}

static void record_comparison(const Trial *trial) {
    cJSON *record = begin_record("comparison");
    cJSON_AddNumberToObject(record, "format", PROFILE_FORMAT);
    cJSON_AddStringToObject(record, "command", quoted_command(trial->arguments));
    cJSON_AddStringToObject(record, "cache", trial->warm_cache ? "warm" : "cold");
    cJSON_AddStringToObject(record, "settings", describe_settings(trial->settings));
    cJSON_AddStringToObject(record, "skip_shaders",
                            settings_text(trial->settings, SETTING_SKIP_SHADERS));
    end_record(trial, record);
}

static const char *hash_of_file(const char *path, Side side) {
    OsBytes bytes;
    if (!os_read_file(path, SIZE_MAX, &bytes)) {
        if (side == SIDE_A)
            fail(STATUS_FAILED, "cannot compare %s: %s", path, os_error_text(errno));
        return "unreadable";
    }
    unsigned long long hash = content_hash(bytes.data, bytes.size);
    free(bytes.data);
    return text("%016llx", hash);
}

static const char *hash_of_output(const Arguments *arguments, Side side) {
    const char *hashes = NULL;
    for (size_t i = 0; i < arguments->option_count; i++)
        if (same_text(arguments->options[i].name, "compare"))
            hashes = joined(hashes, ",", hash_of_file(arguments->options[i].value, side));
    return hashes ? hashes : hash_of_file(scratch_path(OUTPUT_FILE), side);
}

static void record_run(const Trial *trial, Side side, const OsOutcome *outcome) {
    cJSON *record = begin_record("run");
    cJSON_AddStringToObject(record, "side", side == SIDE_A ? "a" : "b");
    cJSON_AddNumberToObject(record, "wall_ns", (double)outcome->wall_ns);
    cJSON_AddBoolToObject(record, "stopped", outcome->timed_out);
    /* A stopped run counts as a success, so that a crash on the other side stands out. */
    cJSON_AddNumberToObject(record, "status", outcome->timed_out ? 0 : outcome->status);
    if (!outcome->timed_out)
        cJSON_AddStringToObject(record, "output", hash_of_output(trial->arguments, side));
    end_record(trial, record);

    OsBytes profile;
    if (os_read_file(trial->run_profile, MAX_PROFILE_BYTES, &profile))
        append_to_journal(trial, profile.data, profile.size);
    else if (errno != ENOENT)
        fail(STATUS_FAILED, "cannot read the run's profile: %s", os_error_text(errno));
    free(profile.data);
}

/* Each side has its own cache, which a cold run starts by emptying. */
static void prepare_cache(const Trial *trial, Side side) {
    static const char *const folder_variables[] = {"MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR",
                                                   "__GL_SHADER_DISK_CACHE_PATH",
                                                   "AMD_VK_PIPELINE_CACHE_PATH"};
    const char *folder = scratch_path(side == SIDE_A ? "cache-a" : "cache-b");
    if (!trial->warm_cache)
        os_remove_tree(folder);
    if (!os_make_folders(folder))
        fail(STATUS_FAILED, "cannot make %s: %s", folder, os_error_text(errno));
    for (size_t i = 0; i < COUNT_OF(folder_variables); i++)
        os_set_environment(folder_variables[i], folder);
    if (option_value(trial->arguments, "program-cache"))
        os_set_environment("XDG_CACHE_HOME", folder);
    os_set_environment("MESA_SHADER_CACHE_DISABLE", "false");
    os_set_environment("MESA_GLSL_CACHE_DISABLE", NULL);
    os_set_environment("__GL_SHADER_DISK_CACHE", "1");
}

static OsOutcome run_side(Trial *trial, Side side, const char *step) {
    progress("%s, %s Hone", step, side == SIDE_A ? "without" : "with");
    export_baseline(trial->settings, side == SIDE_A);
    prepare_cache(trial, side);
    os_remove_tree(trial->run_profile);
    OsOutcome outcome = run_program(trial->arguments);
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

/* Finds a mistyped path before the runs rather than after them. */
static void check_destination(const char *path) {
    if (path && os_is_folder(path))
        fail(STATUS_FAILED, "cannot write %s: it is a folder", path);
    if (path && !os_make_parent_folders(path))
        fail(STATUS_FAILED, "cannot write %s: %s", path, os_error_text(errno));
}

static Status compare(const Arguments *arguments) {
    const char *cache = option_value(arguments, "cache");
    if (cache && !same_text(cache, "cold") && !same_text(cache, "warm"))
        bad_usage(arguments, "--cache cannot be '%s' (expected cold or warm)", cache);
    export_given_settings(arguments);
    Trial trial = {.arguments = arguments,
                   .settings = settings_in_force(),
                   .runs = option_count(arguments, "runs", 1, 10000, 10),
                   .warm_cache = same_text(cache, "warm"),
                   .journal = scratch_path("journal"),
                   .run_profile = scratch_path("profile")};
    const char *saved_profile = option_value(arguments, "profile");
    check_destination(saved_profile);
    check_destination(option_value(arguments, "json"));
    check_destination(option_value(arguments, "html"));
    enable_layer();
    run_trial(&trial);

    static Profile profile;
    read_profile(&profile, trial.journal);
    bool saved = !saved_profile || copy_file(trial.journal, saved_profile), runs_failed;
    saved &= present_report(&profile, arguments, &runs_failed);
    return saved && !runs_failed ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {
    {"runs", "N", "Timed runs of each side. Default: 10.", 0},
    {"seconds", "S", "Stop each run after this long.", 0},
    {"cache", "cold|warm", "Empty the driver's disk cache for each run, or not. Default: cold.", 0},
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
