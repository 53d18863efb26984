/* hone ab */
#include "cli/launch/background.h"
#include "cli/launch/caches.h"
#include "cli/launch/databases.h"
#include "cli/launch/launch.h"
#include "cli/launch/output.h"
#include "cli/report/journal.h"
#include "cli/report/present.h"

#include <math.h>

enum {
    DEFAULT_RUNS = 10,
    MOST_RUNS = 10000,
    MOST_RECHECKS = 10,
    STATUS_OF_SIGKILL = 128 + 9
};

/* A later launch finds the caches as its side's first launch left them. */
typedef enum Launch {
    LAUNCH_FIRST,
    LAUNCH_LATER,
    LAUNCH_COUNT
} Launch;

typedef struct CacheMode {
    const char *name;
    size_t launch_count;
    bool keeps_databases;
    bool is_kept;      /* from one pair of runs to the next */
    bool is_prefilled; /* by a run without Hone */
} CacheMode;

/* The first is the default. */
static const CacheMode cache_modes[] = {
    {"everyday", .launch_count = 2, .keeps_databases = true},
    {"cold", .launch_count = 1},
    {"warm", .launch_count = 1, .keeps_databases = true, .is_kept = true},
    {"precompiled", .launch_count = 2, .keeps_databases = true, .is_prefilled = true}};

static const char default_checked_frames[] = "1,10,100,1000";

/* A side's latest run. It is recorded only with its partner, so a trial always ends on a pair. */
typedef struct LatestRun {
    const char *profile;
    OsOutcome outcome;
    Output output;
} LatestRun;

typedef struct Trial {
    const Arguments *arguments;
    const Settings *settings; /* side B's */
    size_t runs;              /* at most */
    const CacheMode *cache;
    Databases databases;
    const char *prefilled_cache; /* once it has been made */
    bool is_one_run, stops_early;
    double budget_ns; /* infinite if there is none */

    Journal journal;
    LatestRun latest[LAUNCH_COUNT][SIDE_COUNT];
    uint64_t start_ns;
    size_t runs_made;
    bool has_shown_errors;
} Trial;

static void record_comparison(Trial *trial) {
    cJSON *record = journal_begin("comparison");
    bool has_later = trial->cache->launch_count > 1 && !trial->is_one_run;
    cJSON_AddNumberToObject(record, "format",
                            has_later ? FORMAT_WITH_LATER_LAUNCHES : PROFILE_FORMAT);
    cJSON_AddStringToObject(record, "command", quoted_command(trial->arguments));
    if (!trial->is_one_run)
        cJSON_AddStringToObject(record, "cache", trial->cache->name);
    cJSON_AddBoolToObject(record, "later_launches", has_later);
    cJSON_AddNumberToObject(record, "databases", (double)trial->databases.named_count);
    cJSON_AddStringToObject(record, "settings", describe_settings(trial->settings));
    cJSON_AddStringToObject(record, "skip_shaders",
                            settings_text(trial->settings, SETTING_SKIP_SHADERS));
    cJSON_AddBoolToObject(record, "stops_early", trial->stops_early);
    cJSON_AddBoolToObject(record, "once", trial->is_one_run);
    journal_add(&trial->journal, record);
}

/* A stopped run counts as a success, so that a crash on the other side stands out. */
static int status_of(const LatestRun *run) {
    return run->outcome.timed_out ? 0 : run->outcome.status;
}

static void record_outcome(Trial *trial, const char *type, Launch launch, Side side) {
    const LatestRun *run = &trial->latest[launch][side];
    cJSON *record = journal_begin_on_side(type, side);
    if (launch == LAUNCH_LATER)
        cJSON_AddStringToObject(record, "launch", "later");
    cJSON_AddNumberToObject(record, "wall_ns", (double)run->outcome.wall_ns);
    cJSON_AddBoolToObject(record, "stopped", run->outcome.timed_out);
    cJSON_AddNumberToObject(record, "status", status_of(run));
    if (run->output.hashes)
        cJSON_AddStringToObject(record, "output", run->output.hashes);
    if (run->output.stale)
        cJSON_AddStringToObject(record, "stale", run->output.stale);
    journal_add(&trial->journal, record);
}

static void record_run(Trial *trial, Launch launch, Side side) {
    record_outcome(trial, "run", launch, side);
    journal_add_profile(&trial->journal, trial->latest[launch][side].profile);
}

static void record_recheck(Trial *trial, Launch launch, Side side) {
    record_outcome(trial, "recheck", launch, side);
}

static const char *cache_of(Side side) {
    return side == SIDE_A ? "cache-a" : "cache-b";
}

static void prepare_cache(const Trial *trial, Launch launch, Side side) {
    bool is_kept = launch == LAUNCH_LATER || trial->cache->is_kept;
    const char *folder = scratch_folder(cache_of(side), is_kept);
    link_databases(&trial->databases, folder);
    if (!is_kept && trial->prefilled_cache)
        copy_caches(trial->prefilled_cache, folder);
    redirect_caches(trial->arguments, trial->settings, folder);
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

static double time_for(const Trial *trial, size_t runs) {
    return (double)runs * elapsed_ns(trial) / (double)trial->runs_made;
}

static const char *time_left(const Trial *trial, size_t runs) {
    if (!trial->runs_made)
        return "";
    double seconds = ceil(fmin(time_for(trial, runs), trial->budget_ns - elapsed_ns(trial)) / 1e9);
    return text(", %s %s left", trial->stops_early ? "at most" : "about",
                seconds < 100 ? text("%.0f s", fmax(seconds, 1)) : text("%.0f min", seconds / 60));
}

/* For the next run, from --seconds or --budget; or 0. */
static uint64_t time_limit_ns(const Trial *trial) {
    uint64_t limit_ns = option_time_limit_ns(trial->arguments);
    double left_ns = fmax(trial->budget_ns - elapsed_ns(trial), 1);
    return left_ns < (limit_ns ? (double)limit_ns : INFINITY) ? (uint64_t)left_ns : limit_ns;
}

/* False if the budget ran out first. */
static bool make_run(Trial *trial, Launch launch, Side side, const char *step, size_t runs_left) {
    LatestRun *run = &trial->latest[launch][side];
    progress("%s, %s Hone%s%s", step, side == SIDE_A ? "without" : "with",
             launch == LAUNCH_LATER ? ", later launch" : "", time_left(trial, runs_left));
    export_baseline(trial->settings, side == SIDE_A);
    export_setting(SETTING_PROFILE, run->profile);
    prepare_cache(trial, launch, side);
    os_remove_tree(run->profile);
    const uint64_t *stamps = stamp_output(trial->arguments);

    uint64_t limit_ns = time_limit_ns(trial);
    bool is_budget_nearer = limit_ns != option_time_limit_ns(trial->arguments);
    run->outcome = run_program_within(trial->arguments, limit_ns);
    trial->runs_made++;
    if (os_interruption() && trial->journal.profile.run_count)
        keep_finished_runs(trial);
    exit_if_interrupted();

    if (status_of(run) && !trial->has_shown_errors) {
        warn("%s Hone, the program ended with status %d", side == SIDE_A ? "without" : "with",
             status_of(run));
        show_program_errors();
        trial->has_shown_errors = true;
    }
    run->output = run->outcome.timed_out ? (Output){0} : read_output(trial->arguments, stamps);
    if (run->output.failure && side == SIDE_A && !status_of(run))
        fail(STATUS_FAILED, "%s", run->output.failure);
    return !(run->outcome.timed_out && is_budget_nearer);
}

static noreturn void fail_for_budget(void) {
    fail(STATUS_FAILED, "the budget ran out before the first pair of timed runs; raise --budget, "
                        "or shorten the runs with --seconds");
}

static size_t runs_in(const Trial *trial, size_t pairs) {
    return pairs * trial->cache->launch_count * SIDE_COUNT;
}

static const LatestRun *make_untimed_run(Trial *trial, Side side, const char *step) {
    if (!make_run(trial, LAUNCH_FIRST, side, step, runs_in(trial, trial->runs) + SIDE_COUNT - side))
        fail_for_budget();
    return &trial->latest[LAUNCH_FIRST][side];
}

/* Reading a picture stalls the GPU, so only untimed runs do it. */
static const LatestRun *take_pictures(Trial *trial, Side side, const char *step) {
    const LatestRun *run = make_untimed_run(trial, side, step);
    journal_add_pictures(&trial->journal, run->profile, side);
    return run;
}

static void prefill_cache(Trial *trial) {
    os_set_environment("HONE_DISABLE", "1");
    int status = status_of(make_untimed_run(trial, SIDE_A, "filling the cache"));
    os_set_environment("HONE_DISABLE", NULL);
    if (status)
        fail(STATUS_FAILED, "the program failed while it filled the cache");
    trial->prefilled_cache = scratch_folder("prefilled", false);
    link_databases(&trial->databases, trial->prefilled_cache);
    copy_caches(scratch_path(cache_of(SIDE_A)), trial->prefilled_cache);
}

/* False, with its runs recorded for the report, if there is no use in going on. */
static bool warm_up(Trial *trial) {
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        const LatestRun *run = take_pictures(trial, side, "warm-up");
        if (!status_of(run) && os_exists(run->profile))
            continue;
        if (!os_exists(run->profile))
            check_layer_reached_scratch();
        if (!status_of(run))
            show_program_errors();
        for (Side taken = SIDE_A; taken <= side; taken++)
            record_run(trial, LAUNCH_FIRST, taken);
        return false;
    }
    return true;
}

/* Most pictures that differ do so between any two runs. */
static void confirm_pictures(Trial *trial) {
    for (size_t run = 0; run < (size_t)SIDE_COUNT * (ENOUGH_WITNESSES - 1); run++)
        if (check_pictures(&trial->journal.profile).different)
            take_pictures(trial, run % SIDE_COUNT, "checking frames");
}

typedef void Recorder(Trial *trial, Launch launch, Side side);

/* Each kind of launch on both sides. False, with nothing recorded, if the budget ran out. */
static bool run_pair(Trial *trial, size_t pair, const char *step, size_t pairs_left,
                     Recorder *record) {
    size_t first = SIDE_COUNT * pair, runs = runs_in(trial, 1);
    for (size_t i = 0; i < runs; i++)
        if (!make_run(trial, i / SIDE_COUNT, side_of_turn(first + i % SIDE_COUNT), step,
                      runs_in(trial, pairs_left) - i))
            return false;
    for (size_t i = 0; i < runs; i++)
        record(trial, i / SIDE_COUNT, side_of_turn(first + i % SIDE_COUNT));
    return true;
}

static bool run_timed_pair(Trial *trial, size_t pair) {
    const char *step = trial->runs == MOST_RUNS ? text("run %zu", pair + 1)
                                                : text("run %zu/%zu", pair + 1, trial->runs);
    return run_pair(trial, pair, step, trial->runs - pair, record_run);
}

static bool has_time_for_pair(const Trial *trial) {
    return elapsed_ns(trial) + time_for(trial, runs_in(trial, 1)) <= trial->budget_ns;
}

/* Returns the reason why they ended, as the profile spells it. */
static const char *run_timed_pairs(Trial *trial) {
    if (!run_timed_pair(trial, 0))
        fail_for_budget();
    for (size_t pair = 1; pair < trial->runs; pair++) {
        if (trial->stops_early && report_is_clear(&trial->journal.profile))
            return "clear";
        if (!has_time_for_pair(trial) || !run_timed_pair(trial, pair))
            return "budget";
    }
    return "runs";
}

/* A few runs without Hone can agree by chance. */
static void confirm_output(Trial *trial) {
    const Profile *profile = &trial->journal.profile;
    for (size_t i = 0; i < MOST_RECHECKS && needs_recheck(profile) && has_time_for_pair(trial); i++)
        if (!run_pair(trial, profile->run_count / SIDE_COUNT + i, "checking the output",
                      MOST_RECHECKS - i, record_recheck))
            return;
}

static const char *run_trial(Trial *trial) {
    if (trial->cache->is_prefilled)
        prefill_cache(trial);
    if (settings_source(trial->settings, SETTING_CHECK_FRAMES) == SETTING_FROM_DEFAULT)
        export_setting(SETTING_CHECK_FRAMES, default_checked_frames);
    if (!warm_up(trial))
        return "warm-up";
    confirm_pictures(trial);
    export_setting(SETTING_CHECK_FRAMES, "");
    const char *reason = run_timed_pairs(trial);
    confirm_output(trial);
    return reason;
}

/* The layer has the sides take turns. Whatever ends the program ends the measurement. */
static const char *run_once(Trial *trial) {
    LatestRun *run = &trial->latest[LAUNCH_FIRST][SIDE_B];
    os_set_environment(TWINS_VARIABLE, "1");
    os_set_environment(IGNORES_CACHES_VARIABLE, "1"); /* which the twins fill with originals */
    export_setting(SETTING_ADAPTIVE, "false");
    export_setting(SETTING_CHECK_FRAMES, "");
    export_setting(SETTING_PROFILE, run->profile);
    prepare_cache(trial, LAUNCH_FIRST, SIDE_B);
    progress("measuring until the program ends, or until Ctrl-C");
    run->outcome = run_until_devices_close(trial->arguments, time_limit_ns(trial));
    run->outcome.timed_out |= os_interruption() || was_asked_to_end(run->outcome) ||
                              run->outcome.status == STATUS_OF_SIGKILL;
    os_forget_interruption();
    if (!os_exists(run->profile))
        check_layer_reached_scratch();
    if (status_of(run) || !os_exists(run->profile))
        show_program_errors();
    record_run(trial, LAUNCH_FIRST, SIDE_B);
    return "runs";
}

static void check_options_for_one_run(const Arguments *arguments) {
    static const char *const of_several_runs[] = {"runs", "cache", "compare"};
    for (size_t i = 0; i < COUNT_OF(of_several_runs); i++)
        if (option_value(arguments, of_several_runs[i]))
            bad_usage(arguments, "--once cannot be used with --%s", of_several_runs[i]);
}

static const CacheMode *chosen_cache_mode(const Arguments *arguments) {
    const char *name = option_value(arguments, "cache");
    for (size_t i = 0; i < COUNT_OF(cache_modes); i++)
        if (!name || same_text(name, cache_modes[i].name))
            return &cache_modes[i];
    bad_usage(arguments, "--cache cannot be '%s' (expected everyday, cold, warm or precompiled)",
              name);
}

static Trial plan_trial(const Arguments *arguments) {
    const CacheMode *cache = chosen_cache_mode(arguments);
    bool has_budget = option_value(arguments, "budget");
    bool is_one_run = option_value(arguments, "once");
    if (is_one_run)
        check_options_for_one_run(arguments);
    return (Trial){
        .arguments = arguments,
        .settings = checked_settings_in_force(),
        .runs =
            option_count(arguments, "runs", 1, MOST_RUNS, has_budget ? MOST_RUNS : DEFAULT_RUNS),
        .cache = cache,
        .databases = cache->keeps_databases ? find_databases() : (Databases){0},
        .is_one_run = is_one_run,
        .stops_early = !is_one_run && (has_budget || !option_value(arguments, "runs")),
        .budget_ns = 1e9 * option_number(arguments, "budget", 0.001, 1000000, INFINITY),
        .journal.path = option_value(arguments, "profile") ? scratch_path("journal") : NULL,
        .latest = {{{.profile = scratch_path("first-a")}, {.profile = scratch_path("first-b")}},
                   {{.profile = scratch_path("later-a")}, {.profile = scratch_path("later-b")}}},
        .start_ns = os_now_ns()};
}

static Status compare(const Arguments *arguments) {
    const char *saved_profile = option_value(arguments, "profile");
    export_given_settings(arguments);
    check_report_destinations(arguments, NULL);
    static Trial trial;
    trial = plan_trial(arguments);
    enable_layer();
    if (!trial.cache->keeps_databases)
        forget_databases();
    record_comparison(&trial);
    const char *reason = trial.is_one_run ? run_once(&trial) : run_trial(&trial);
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
    {"once", NULL, "Compare frame time and GPU time in a single run, until the program ends.", 0},
    {"runs", "N", "Timed runs of each side. Default: up to 10, until the answer is clear.", 0},
    {"budget", "S", "Take at most this many seconds in all, and stop once the answer is clear.", 0},
    {"seconds", "S", "Stop each run after this long.", 0},
    {"cache", "MODE", "everyday (a first launch and a later one), cold, warm or precompiled.", 0},
    PROGRAM_CACHE_OPTION,
    {"compare", "FILE", "Compare this file after each run, in place of standard output.", 0},
    JSON_OPTION,
    HTML_OPTION,
    {0}};

const Command ab_command = {
    .name = "ab",
    .usage = "[OPTION]... [SETTING]... -- PROGRAM [ARGUMENT]...",
    .summary = "time a program without and with the optimizer",
    .details =
        "Runs PROGRAM alternately at level=off and with the given settings, and compares frame\n"
        "time, wall time, creation time and GPU time, on a first launch and on a later one.\n"
        "With --once it runs PROGRAM a single time, and the sides take turns within that run.\n"
        "--profile saves the runs for `hone report`. Fails if the program does, if its\n"
        "output or its picture differs, or if the layer never ran.",
    .options = options,
    .takes_settings = true,
    .takes_program = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = compare};
