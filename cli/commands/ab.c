/* hone ab */
#include "cli/launch/caches.h"
#include "cli/launch/launch.h"
#include "cli/launch/output.h"
#include "cli/report/journal.h"
#include "cli/report/present.h"

#include <math.h>

enum {
    DEFAULT_RUNS = 10,
    MOST_RUNS = 10000
};

static const char default_checked_frames[] = "1,10,100,1000";

/* A side's latest run. It is recorded only with its partner, so a trial always ends on a pair. */
typedef struct Turn {
    const char *profile;
    OsOutcome outcome;
    Output output;
} Turn;

typedef struct Trial {
    const Arguments *arguments;
    const Settings *settings; /* side B's */
    size_t runs;              /* at most */
    bool stops_early, warm_cache;
    double budget_ns; /* infinite if there is none */

    Journal journal;
    Turn turns[SIDE_COUNT];
    uint64_t start_ns;
    size_t turns_taken;
    bool has_shown_errors;
} Trial;

static void record_comparison(Trial *trial) {
    cJSON *record = journal_begin("comparison");
    cJSON_AddNumberToObject(record, "format", PROFILE_FORMAT);
    cJSON_AddStringToObject(record, "command", quoted_command(trial->arguments));
    cJSON_AddStringToObject(record, "cache", trial->warm_cache ? "warm" : "cold");
    cJSON_AddStringToObject(record, "settings", describe_settings(trial->settings));
    cJSON_AddStringToObject(record, "skip_shaders",
                            settings_text(trial->settings, SETTING_SKIP_SHADERS));
    cJSON_AddBoolToObject(record, "stops_early", trial->stops_early);
    cJSON_AddTrueToObject(record, "joint");
    journal_add(&trial->journal, record);
}

/* A stopped run counts as a success, so that a crash on the other side stands out. */
static int status_of(const Turn *turn) {
    return turn->outcome.timed_out ? 0 : turn->outcome.status;
}

static void record_run(Trial *trial, Side side) {
    const Turn *turn = &trial->turns[side];
    cJSON *record = journal_begin_on_side("run", side);
    cJSON_AddNumberToObject(record, "wall_ns", (double)turn->outcome.wall_ns);
    cJSON_AddBoolToObject(record, "stopped", turn->outcome.timed_out);
    cJSON_AddNumberToObject(record, "status", status_of(turn));
    if (turn->output.hashes)
        cJSON_AddStringToObject(record, "output", turn->output.hashes);
    if (turn->output.stale)
        cJSON_AddStringToObject(record, "stale", turn->output.stale);
    journal_add(&trial->journal, record);
    journal_add_profile(&trial->journal, turn->profile);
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
    if (trial->journal.path && !os_exists(saved_profile))
        copy_to_private_file(trial->journal.path, saved_profile);
    discard_scratch();
    Report report = report_create(&trial->journal.profile);
    report_print(&report);
}

static double elapsed_ns(const Trial *trial) {
    return (double)(os_now_ns() - trial->start_ns);
}

static double time_for(const Trial *trial, size_t turns) {
    return (double)turns * elapsed_ns(trial) / (double)trial->turns_taken;
}

static const char *time_left(const Trial *trial, size_t turns) {
    if (!trial->turns_taken)
        return "";
    double seconds = ceil(fmin(time_for(trial, turns), trial->budget_ns - elapsed_ns(trial)) / 1e9);
    return text(", %s %s left", trial->stops_early ? "at most" : "about",
                seconds < 100 ? text("%.0f s", fmax(seconds, 1)) : text("%.0f min", seconds / 60));
}

/* False if the budget ran out first. */
static bool take_turn(Trial *trial, Side side, const char *step, size_t turns_left) {
    Turn *turn = &trial->turns[side];
    progress("%s, %s Hone%s", step, side == SIDE_A ? "without" : "with",
             time_left(trial, turns_left));
    export_baseline(trial->settings, side == SIDE_A);
    export_setting(SETTING_PROFILE, turn->profile);
    prepare_cache(trial, side);
    os_remove_tree(turn->profile);
    const uint64_t *stamps = stamp_output(trial->arguments);

    uint64_t limit_ns = option_time_limit_ns(trial->arguments);
    double left_ns = fmax(trial->budget_ns - elapsed_ns(trial), 1);
    bool is_budget_nearer = left_ns < (limit_ns ? (double)limit_ns : INFINITY);
    turn->outcome =
        run_program_within(trial->arguments, is_budget_nearer ? (uint64_t)left_ns : limit_ns);
    trial->turns_taken++;
    if (os_interruption() && trial->journal.profile.run_count)
        keep_finished_runs(trial);
    exit_if_interrupted();

    if (status_of(turn) && !trial->has_shown_errors) {
        warn("%s Hone, the program ended with status %d", side == SIDE_A ? "without" : "with",
             status_of(turn));
        show_program_errors();
        trial->has_shown_errors = true;
    }
    turn->output = turn->outcome.timed_out ? (Output){0} : read_output(trial->arguments, stamps);
    if (turn->output.failure && side == SIDE_A && !status_of(turn))
        fail(STATUS_FAILED, "%s", turn->output.failure);
    return !(turn->outcome.timed_out && is_budget_nearer);
}

static noreturn void fail_for_budget(void) {
    fail(STATUS_FAILED, "the budget ran out before the first pair of timed runs; raise --budget, "
                        "or shorten the runs with --seconds");
}

/* Reading a picture stalls the GPU, so only untimed runs do it. */
static void take_untimed_turn(Trial *trial, Side side, const char *step) {
    if (!take_turn(trial, side, step, SIDE_COUNT * trial->runs + SIDE_COUNT - side))
        fail_for_budget();
    journal_add_pictures(&trial->journal, trial->turns[side].profile, side);
}

/* False, with its runs recorded for the report, if there is no use in going on. */
static bool warm_up(Trial *trial) {
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        take_untimed_turn(trial, side, "warm-up");
        if (!status_of(&trial->turns[side]) && os_exists(trial->turns[side].profile))
            continue;
        if (!os_exists(trial->turns[side].profile))
            check_layer_reached_scratch();
        if (!status_of(&trial->turns[side]))
            show_program_errors();
        for (Side taken = SIDE_A; taken <= side; taken++)
            record_run(trial, taken);
        return false;
    }
    return true;
}

/* Most pictures that differ do so between any two runs. */
static void confirm_pictures(Trial *trial) {
    for (size_t turn = 0; turn < (size_t)SIDE_COUNT * (ENOUGH_WITNESSES - 1); turn++)
        if (check_pictures(&trial->journal.profile).different)
            take_untimed_turn(trial, turn % SIDE_COUNT, "checking frames");
}

static bool run_pair(Trial *trial, size_t pair) {
    size_t first = SIDE_COUNT * pair;
    const char *step = trial->runs == MOST_RUNS ? text("run %zu", pair + 1)
                                                : text("run %zu/%zu", pair + 1, trial->runs);
    for (size_t turn = first; turn < first + SIDE_COUNT; turn++)
        if (!take_turn(trial, side_of_turn(turn), step, SIDE_COUNT * trial->runs - turn))
            return false;
    for (size_t turn = first; turn < first + SIDE_COUNT; turn++)
        record_run(trial, side_of_turn(turn));
    return true;
}

/* Returns the reason why it ended, as the profile spells it. */
static const char *run_trial(Trial *trial) {
    if (settings_source(trial->settings, SETTING_CHECK_FRAMES) == SETTING_FROM_DEFAULT)
        export_setting(SETTING_CHECK_FRAMES, default_checked_frames);
    if (!warm_up(trial))
        return "warm-up";
    confirm_pictures(trial);
    export_setting(SETTING_CHECK_FRAMES, "");
    if (!run_pair(trial, 0))
        fail_for_budget();
    for (size_t pair = 1; pair < trial->runs; pair++) {
        if (trial->stops_early && report_is_clear(&trial->journal.profile))
            return "clear";
        if (elapsed_ns(trial) + time_for(trial, SIDE_COUNT) > trial->budget_ns ||
            !run_pair(trial, pair))
            return "budget";
    }
    return "runs";
}

static Trial plan_trial(const Arguments *arguments) {
    const char *cache = option_value(arguments, "cache");
    if (cache && !same_text(cache, "cold") && !same_text(cache, "warm"))
        bad_usage(arguments, "--cache cannot be '%s' (expected cold or warm)", cache);
    bool has_budget = option_value(arguments, "budget");
    return (Trial){
        .arguments = arguments,
        .settings = checked_settings_in_force(),
        .runs =
            option_count(arguments, "runs", 1, MOST_RUNS, has_budget ? MOST_RUNS : DEFAULT_RUNS),
        .stops_early = has_budget || !option_value(arguments, "runs"),
        .warm_cache = same_text(cache, "warm"),
        .budget_ns = 1e9 * option_number(arguments, "budget", 0.001, 1000000, INFINITY),
        .journal.path = option_value(arguments, "profile") ? scratch_path("journal") : NULL,
        .turns = {{.profile = scratch_path("profile-a")}, {.profile = scratch_path("profile-b")}},
        .start_ns = os_now_ns()};
}

static Status compare(const Arguments *arguments) {
    const char *saved_profile = option_value(arguments, "profile");
    export_given_settings(arguments);
    check_report_destinations(arguments, NULL);
    static Trial trial;
    trial = plan_trial(arguments);
    enable_layer();
    record_comparison(&trial);
    const char *reason = run_trial(&trial);
    progress_end();
    cJSON *ending = journal_begin("ending");
    cJSON_AddStringToObject(ending, "reason", reason);
    journal_add(&trial.journal, ending);

    const char *journal = trial.journal.path;
    bool saved = !saved_profile || (journal && copy_to_private_file(journal, saved_profile));
    exit_if_interrupted();
    discard_scratch();
    if (trial.journal.profile.too_new)
        fail(STATUS_FAILED, "the layer that ran writes a later format, and needs a newer command");
    Report report = report_create(&trial.journal.profile);
    saved &= present_report(&report, arguments);
    return saved && !report.checks.failure ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {
    {"runs", "N", "Timed runs of each side. Default: up to 10, until the answer is clear.", 0},
    {"budget", "S", "Take at most this many seconds in all, and stop once the answer is clear.", 0},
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
    .details =
        "Runs PROGRAM in turns at level=off and with the given settings, and compares frame\n"
        "time, wall time, creation time and GPU time. --profile saves the runs for\n"
        "`hone report`. Fails if the program does, if its output or its picture differs,\n"
        "or if the layer never ran.",
    .options = options,
    .takes_settings = true,
    .takes_program = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = compare};
