/* hone tune. One run observes. The others take turns without and with the candidates, all shaders
 * at once, so that their number does not depend on the program's size. */
#include "cli/base/search.h"
#include "cli/launch/caches.h"
#include "cli/launch/databases.h"
#include "cli/launch/launch.h"
#include "cli/launch/output.h"
#include "cli/tune/candidates.h"
#include "cli/tune/entries.h"
#include "cli/tune/outcome.h"
#include "toolkit/figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_RUNS = 20,
    FEWEST_ROUNDS = 4, /* that can show a gain */
    EARLY_ROUNDS = 5,  /* after which clear verdicts end the measuring */
    ENOUGH_ALIKE = 5   /* untuned runs with one output, to blame a candidate for another */
};

typedef struct Tuning {
    const Arguments *arguments;
    const Settings *settings;
    const char *chosen_file; /* NULL for each program's own */
    bool is_fast;
    Subjects subjects;

    size_t run_count, most_runs, round_count, arm_count;
    uint64_t start_ns;
    const char *observed_output, *untuned_output; /* hashes */
    size_t alike_count; /* untuned runs so far, all with the latter unless it varies */
    bool output_varies;
    size_t searched_arm;
} Tuning;

typedef struct Run {
    bool failed;
    const char *output;
    const char *folder; /* with the layer's findings */
} Run;

static const char *time_left(const Tuning *t) {
    if (!t->run_count)
        return "";
    uint64_t each_ns = (os_now_ns() - t->start_ns) / t->run_count;
    unsigned seconds = (unsigned)(each_ns * (t->most_runs - t->run_count) / 1000000000) + 1;
    return text(", at most %u:%02u left", seconds / 60, seconds % 60);
}

/* Caches start empty, so that each run pays for its compiling. */
static Run run_once(Tuning *t, const char *tuning, const char *purpose) {
    progress("run %zu/%zu: %s%s", t->run_count + 1, t->most_runs, purpose, time_left(t));
    t->run_count++;
    const char *folder = scratch_folder("study", false);
    redirect_caches(t->arguments, t->settings, scratch_folder("cache", false));
    os_set_environment(STUDY_FOLDER_VARIABLE, folder);
    export_setting(SETTING_TUNING, tuning);
    const uint64_t *stamps = stamp_output(t->arguments);
    OsOutcome outcome = run_program(t->arguments);
    exit_if_interrupted();
    bool failed = outcome.status && !outcome.timed_out, is_untuned = same_text(tuning, "off");
    if (failed && is_untuned) {
        show_program_errors();
        fail(STATUS_FAILED, "the program ended with status %d%s", outcome.status,
             t->run_count == 1 ? " while it was observed" : "");
    }
    /* How far a stopped program got is a matter of its speed. */
    t->output_varies |= outcome.timed_out && !option_value(t->arguments, "compare");
    Output output = read_output(t->arguments, stamps);
    if (is_untuned && output.failure)
        fail(STATUS_FAILED, "%s", output.failure);
    if (is_untuned && output.stale)
        fail(STATUS_FAILED, "cannot compare %s: the program did not write it", output.stale);
    return (Run){failed, output.hashes, folder};
}

static const char *file_for(const Tuning *t, const Subject *subject) {
    char *own = t->chosen_file ? NULL : tuning_own_path(subject->program);
    if (!t->chosen_file && !own)
        fail(STATUS_FAILED, "there is no folder for this user's data; name a file with -o");
    return own ? keep(own) : t->chosen_file;
}

static void choose_all_candidates(Tuning *t) {
    TuningFile old = {0};
    const char *old_path = NULL;
    for (size_t i = 0; i < t->subjects.count; i++) {
        Subject *subject = &t->subjects.items[i];
        if (!subject->sample_count)
            continue;
        if (!same_text(old_path, file_for(t, subject))) {
            old_path = file_for(t, subject);
            tuning_free(&old);
            old = read_tuning_to_extend(old_path);
        }
        Guards earlier = {0};
        const TuningEntry *entry = tuning_find(&old, subject->device, subject->shader, t->is_fast);
        if (entry)
            tuning_guards(entry, &earlier);
        choose_candidates(subject, &earlier);
        if (subject->candidate_count)
            subject->rounds = keep(calloc(t->most_runs, sizeof *subject->rounds));
        if (t->arm_count <= subject->candidate_count)
            t->arm_count = subject->candidate_count + 1;
    }
    tuning_free(&old);
}

static void observe(Tuning *t) {
    os_set_environment(STUDY_OBSERVES_VARIABLE, "1");
    Run run = run_once(t, "off", "observing");
    os_set_environment(STUDY_OBSERVES_VARIABLE, NULL);
    t->observed_output = run.output;
    read_observations(&t->subjects, run.folder);
    if (!t->subjects.device_count) {
        check_layer_reached_scratch();
        show_program_errors();
        fail(STATUS_FAILED, "the layer never saw a device; try `hone doctor`");
    }
    if (t->subjects.obstacle)
        warn("some shaders could not be observed: %s", t->subjects.obstacle);
    choose_all_candidates(t);
}

/* `removed` is NULL, or has a flag for each candidate in the arm. */
static Run run_arm(Tuning *t, size_t arm, const bool *removed, const char *purpose) {
    if (!arm)
        return run_once(t, "off", purpose);
    NewEntry *entries = NULL;
    size_t count = 0;
    for (size_t i = 0; i < t->subjects.count; i++) {
        const Subject *subject = &t->subjects.items[i];
        const Candidate *candidate = candidate_in_arm(subject, arm);
        if (candidate && !(removed && *removed++))
            *APPEND(entries, count) =
                (NewEntry){subject->device, subject->shader, t->is_fast, &candidate->guards, NULL};
    }
    if (!save_tuning(scratch_path("candidates"), &(TuningFile){0}, entries, count))
        exit(STATUS_FAILED);
    free(entries);
    return run_once(t, scratch_path("candidates"), purpose);
}

/* Two runs have to agree before a third can be said to differ. */
static bool is_faulty(const Tuning *t, Run run) {
    bool is_repeatable = !t->output_varies &&
                         (t->alike_count > 1 || same_text(t->observed_output, t->untuned_output));
    return run.failed || (is_repeatable && !same_text(run.output, t->untuned_output));
}

static size_t spare_runs(const Tuning *t) {
    size_t owed_rounds = t->round_count < FEWEST_ROUNDS ? FEWEST_ROUNDS - t->round_count : 0;
    size_t needed = t->run_count + owed_rounds * t->arm_count;
    return needed < t->most_runs ? t->most_runs - needed : 0;
}

static void note_untuned_output(Tuning *t, const char *output) {
    t->output_varies |= t->alike_count++ && !same_text(output, t->untuned_output);
    t->untuned_output = output;
}

/* A few runs can agree by chance. Half of the spare runs are left for finding the culprit. */
static void confirm_output(Tuning *t) {
    for (size_t runs = spare_runs(t) / 2;
         runs > 0 && t->alike_count < ENOUGH_ALIKE && !t->output_varies; runs--)
        note_untuned_output(t, run_arm(t, 0, NULL, "checking the output").output);
}

/* Without runs to spare, a suspect stays refused. */
static bool passes_without(const bool *removed, void *context) {
    Tuning *t = context;
    return spare_runs(t) &&
           !is_faulty(t, run_arm(t, t->searched_arm, removed, "finding what changed the output"));
}

static void refuse_culprits(Tuning *t, size_t arm) {
    size_t count = 0;
    for (size_t i = 0; i < t->subjects.count; i++)
        count += candidate_in_arm(&t->subjects.items[i], arm) != NULL;
    bool *removed = memset(keep(malloc(count + 1)), true, count);
    t->searched_arm = arm;
    search_culprits(count, removed, passes_without, t);
    for (size_t i = 0; i < t->subjects.count; i++) {
        Candidate *candidate = candidate_in_arm(&t->subjects.items[i], arm);
        if (candidate)
            candidate->is_refused = *removed++;
    }
}

/* Every other round goes backwards, so that a drift favours no arm. */
static void run_round(Tuning *t) {
    static const char *const purposes[ARMS] = {"untuned", "tuned", "tuned with floats"};
    Run runs[ARMS] = {{0}};
    for (size_t turn = 0; turn < t->arm_count; turn++) {
        size_t arm = t->round_count % 2 ? t->arm_count - 1 - turn : turn;
        runs[arm] = run_arm(t, arm, NULL, purposes[arm]);
        if (!runs[arm].failed)
            read_times(&t->subjects, runs[arm].folder, t->round_count, arm);
    }
    t->round_count++;
    note_untuned_output(t, runs[0].output);
    for (size_t arm = 1; arm < t->arm_count; arm++) {
        if (!runs[arm].failed && is_faulty(t, runs[arm]))
            confirm_output(t);
        if (is_faulty(t, runs[arm]))
            refuse_culprits(t, arm);
    }
}

static bool needs_another_round(const Tuning *t) {
    for (size_t i = 0; i < t->subjects.count; i++) {
        const Subject *subject = &t->subjects.items[i];
        if ((candidate_in_arm(subject, 1) || candidate_in_arm(subject, 2)) &&
            (t->round_count < EARLY_ROUNDS ||
             outcome_of_subject(subject, t->round_count).fate == FATE_UNCLEAR))
            return t->run_count + t->arm_count <= t->most_runs;
    }
    return false;
}

/* Reads the file again, since it may have changed during the runs. */
static bool save_winners(const Tuning *t, const char *path) {
    TuningFile old = read_tuning_to_extend(path);
    NewEntry *entries = NULL;
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < t->subjects.count; i++) {
        const Subject *subject = &t->subjects.items[i];
        Outcome outcome = outcome_of_subject(subject, t->round_count);
        bool is_kept = outcome.fate == FATE_KEPT;
        bool is_withdrawn = outcome.fate == FATE_CHANGES_OUTPUT &&
                            tuning_find(&old, subject->device, subject->shader, t->is_fast);
        if (!(is_kept || is_withdrawn) || !same_text(file_for(t, subject), path))
            continue;
        kept += is_kept;
        *APPEND(entries, count) = (NewEntry){
            subject->device, subject->shader, t->is_fast,
            is_kept ? &outcome.candidate->guards : NULL,
            text("%s -> %s", duration_text(outcome.untuned_ns), duration_text(outcome.tuned_ns))};
    }
    /* A file that was asked for by name exists afterwards, whatever was found. */
    bool is_due = count || (t->chosen_file && !old.text);
    bool is_saved = !is_due || save_tuning(path, &old, entries, count);
    if (kept && is_saved)
        printf("Kept %zu in %s, which `hone run%s%s` uses.\n", kept, printable(path),
               t->is_fast ? " --level fast" : "", t->chosen_file ? " --tuning FILE" : "");
    free(entries);
    tuning_free(&old);
    return is_saved;
}

static bool save_all_winners(const Tuning *t) {
    if (t->chosen_file)
        return save_winners(t, t->chosen_file);
    Table done = {0};
    bool is_saved = true;
    for (size_t i = 0; i < t->subjects.count; i++) {
        const Subject *subject = &t->subjects.items[i];
        if (subject->candidate_count && table_get(&done, subject->program) == TABLE_ABSENT) {
            table_set(&done, subject->program, i);
            is_saved &= save_winners(t, file_for(t, subject));
        }
    }
    table_free(&done);
    return is_saved;
}

static void print_findings(const Tuning *t) {
    size_t tried = 0, kept = 0, withheld = 0;
    for (size_t i = 0; i < t->subjects.count; i++) {
        const Subject *subject = &t->subjects.items[i];
        tried += subject->candidate_count > 0;
        kept += outcome_of_subject(subject, t->round_count).fate == FATE_KEPT;
        withheld += subject->survey.withheld_count > 0;
    }
    if (tried) {
        print_outcomes(&t->subjects, t->round_count);
        puts("\nTimes are those of a dispatch, or of a whole render pass that has the shader.");
    }
    printf("%zu shader%s, %zu with steady values, %zu made faster; %zu run%s.\n", t->subjects.count,
           plural(t->subjects.count), tried, kept, t->run_count, plural(t->run_count));
    if (withheld && !t->is_fast)
        printf("%zu read words that shape floats, which only --level fast tries.\n", withheld);
    if (tried && t->output_varies)
        puts("The output is not repeatable, and was not checked; --compare can name a file.");
}

static Status tune(const Arguments *arguments) {
    export_given_settings(arguments);
    const Settings *settings = checked_settings_in_force();
    HoneOptions options = settings_options(settings);
    if (!(hone_active_passes(&options) & hone_pass_named("guard")))
        bad_usage(arguments, "the pass 'guard' is off, so nothing can be tuned");
    static Tuning t;
    t = (Tuning){.arguments = arguments,
                 .settings = settings,
                 .chosen_file = option_value(arguments, "output"),
                 .is_fast = options.level == HONE_LEVEL_FAST,
                 .most_runs = option_count(arguments, "runs", 1 + ARMS * FEWEST_ROUNDS, MAX_RUNS,
                                           DEFAULT_RUNS),
                 .start_ns = os_now_ns()};
    if (t.chosen_file && (!*t.chosen_file || same_text(t.chosen_file, "-")))
        bad_usage(arguments, "-o needs the name of a file");
    if (!t.chosen_file && !settings_is(settings, SETTING_TUNING, "off"))
        t.chosen_file = settings_path(settings, SETTING_TUNING);
    if (t.chosen_file) {
        TuningFile old = read_tuning_to_extend(t.chosen_file);
        tuning_free(&old);
        check_destination(t.chosen_file);
    }
    export_setting(SETTING_ADAPTIVE, "false"); /* its variants would be timed too */
    enable_layer();
    /* Steam would keep what the trials compile, for all its users. */
    os_set_environment("DISABLE_VK_LAYER_VALVE_steam_fossilize_1", "1");
    os_set_environment("DISABLE_FOSSILIZE", "1");
    forget_databases();

    observe(&t);
    while (needs_another_round(&t))
        run_round(&t);
    progress_end();
    print_findings(&t);
    bool is_saved = save_all_winners(&t);
    discard_scratch();
    return is_saved ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {
    {"output", "FILE", "The tuning file to add to. Default: the program's own.", 'o'},
    {"runs", "N", "The most runs of the program. Default: 20.", 0},
    {"seconds", "S", "Stop each run after this long.", 0},
    {"compare", "FILE", "Compare this file after each run, in place of standard output.", 0},
    PROGRAM_CACHE_OPTION,
    {0}};

const Command tune_command = {
    .name = "tune",
    .usage = "[OPTION]... [SETTING]... -- PROGRAM [ARGUMENT]...",
    .summary = "specialize a program's shaders on the values that it uses",
    .details =
        "Observes what PROGRAM's shaders read from uniform buffers and push constants, times\n"
        "variants for those values, and keeps the faster ones in a tuning file. From then\n"
        "on the layer uses them. A variant checks its values, so it is right for any input.",
    .options = options,
    .takes_settings = true,
    .takes_program = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = tune};
