/* hone tune: a run to observe, a run in which twins take turns, and two at most to check. */
#include "cli/launch/caches.h"
#include "cli/launch/databases.h"
#include "cli/launch/launch.h"
#include "cli/tune/checks.h"
#include "cli/tune/saving.h"
#include "cli/tune/summary.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_RUNS = 2 + MOST_CHECKING_RUNS,
    SEPARATE_RUNS = 20, /* in all, where sides take no turns */
    MOST_RUNS = 200,
    FEWEST_ROUNDS = 3, /* of separate runs, which differ more than turns do */
    FEWEST_PAIRS = 2,
    DEFAULT_TOLERANCE = 2
};

typedef struct Tuning {
    Runner runner;
    bool has_chosen_limit; /* on runs or time, which is then there to be used */
    Shaders shaders;
    Reference reference;
} Tuning;

static void judge_shader(TunedShader *shader) {
    Subject *subject = &shader->subject;
    subject->fate =
        judge_trial(&subject->measures.pairs, &shader->trial_timing, subject->measures.is_guarded);
}

/* False if the program failed. */
static bool measure_by_turns(Tuning *t) {
    Run run = run_measuring(&t->runner, &t->shaders);
    if (run.status) {
        refuse_failing(&t->runner, &t->shaders, run);
        return false;
    }
    note_repetition(&t->reference, run);
    read_latest(&t->shaders, run.folder);
    for (size_t i = 0; i < t->shaders.count; i++) {
        TunedShader *shader = shader_at(&t->shaders, i);
        if (!is_in_play(shader))
            continue;
        if (!run_count(&shader->trial_timing))
            shader->trial_timing = shader->latest.timing;
        shader->subject.measures.is_guarded |= shader->latest.is_guarded;
        shader->subject.measures.paired_count += shader->latest.paired_count;
        pairs_add_all(&shader->subject.measures.pairs, &shader->latest.pairs);
        judge_shader(shader);
    }
    return true;
}

/* Marks the shaders that got no pairs to speak of. True if they have most of the trials' time. */
static bool needs_separate_runs(const Shaders *shaders) {
    uint64_t paired_ns = 0, unpaired_ns = 0;
    for (size_t i = 0; i < shaders->count; i++) {
        TunedShader *shader = shader_at(shaders, i);
        const Measures *measures = &shader->subject.measures;
        if (!measures->is_guarded)
            continue;
        shader->takes_no_turns = pair_count(&measures->pairs) < FEWEST_PAIRS;
        if (shader->takes_no_turns)
            unpaired_ns += gpu_ns_of(&measures->timing);
        else
            paired_ns += gpu_ns_of(&measures->timing);
    }
    return unpaired_ns > paired_ns;
}

static bool awaits_separate_runs(const Shaders *shaders) {
    for (size_t i = 0; i < shaders->count; i++)
        if (shader_at(shaders, i)->takes_no_turns && is_undecided(shaders->subjects[i]->fate))
            return true;
    return false;
}

/* Fills in one side of a pair for each shader. False if the guards made the program fail. */
static bool time_side(Tuning *t, bool is_tuned, TimePair *pairs) {
    Run run = is_tuned ? run_tuned(&t->runner, &t->shaders, NULL, "timing, tuned", false)
                       : run_untuned(&t->runner, "timing, untuned", false);
    if (run.status && !is_tuned)
        fail_for_status(run, "in an untuned run");
    if (run.status) {
        refuse_failing(&t->runner, &t->shaders, run);
        return false;
    }
    read_latest(&t->shaders, run.folder);
    for (size_t i = 0; i < t->shaders.count; i++) {
        const Measures *latest = &shader_at(&t->shaders, i)->latest;
        if (is_tuned)
            pairs[i].tuned_ns = latest->is_guarded ? usual_ns(&latest->timing) : 0;
        else
            pairs[i].untuned_ns = usual_ns(&latest->timing);
    }
    return true;
}

static void add_round(const Shaders *shaders, const TimePair *pairs, size_t round) {
    for (size_t i = 0; i < shaders->count; i++) {
        TunedShader *shader = shader_at(shaders, i);
        Measures *measures = &shader->subject.measures;
        if (!shader->takes_no_turns || !is_in_play(shader))
            continue;
        if (round == 0) {
            measures->pairs = (Pairs){0};
            measures->paired_count = 0;
        }
        pairs_add(&measures->pairs, pairs[i]);
        measures->paired_count = measures->pairs.added;
        if (round + 1 >= FEWEST_ROUNDS)
            judge_shader(shader);
    }
}

/* A round that only fills the caches comes first. Every other one then goes backwards, so that a
 * drift favours neither side. */
static void measure_by_runs(Tuning *t) {
    if (!t->has_chosen_limit)
        t->runner.most_runs = SEPARATE_RUNS;
    if (!has_room_for(&t->runner, 2 * (1 + FEWEST_ROUNDS))) {
        warn("the sides could not take turns, and separate runs need more of --runs or --budget");
        return;
    }
    warn("the sides could not take turns, so they get separate runs");
    TimePair *pairs = keep(calloc(t->shaders.count, sizeof *pairs));
    if (!time_side(t, true, pairs) || !time_side(t, false, pairs))
        return;
    for (size_t round = 0; awaits_separate_runs(&t->shaders); round++) {
        bool is_backwards = round % 2;
        if (!has_room_for(&t->runner,
                          round < FEWEST_ROUNDS ? 2 : 2 + checking_runs(&t->reference)) ||
            !time_side(t, is_backwards, pairs) || !time_side(t, !is_backwards, pairs))
            return;
        add_round(&t->shaders, pairs, round);
    }
}

/* Without a limit of the user's, another run has to promise a hundredth of the GPU time. */
static bool is_worth_measuring_again(const Tuning *t) {
    uint64_t promised_ns = 0;
    for (size_t i = 0; i < t->shaders.count; i++) {
        const Subject *subject = t->shaders.subjects[i];
        int32_t thousandths = gain_of(&subject->measures.pairs).thousandths;
        if (subject->fate == FATE_UNCLEAR && thousandths > 0)
            promised_ns += gpu_ns_of(&subject->measures.timing) * 2 * (uint64_t)thousandths / 1000;
    }
    uint64_t total_ns = total_gpu_ns(t->shaders.subjects, t->shaders.count);
    return promised_ns > (t->has_chosen_limit ? 0 : total_ns / 100);
}

static void measure(Tuning *t) {
    while (count_shaders(&t->shaders, is_undecided) && !measure_by_turns(t))
        if (!has_room_for(&t->runner, 1))
            return;
    if (needs_separate_runs(&t->shaders)) {
        measure_by_runs(t);
        return;
    }
    /* Where there is nothing to check, a person may be playing. */
    size_t checks = checking_runs(&t->reference);
    while ((checks || t->has_chosen_limit) && is_worth_measuring_again(t) &&
           has_room_for(&t->runner, 1 + checks))
        measure_by_turns(t);
}

/* So that only the winners stay in play. */
static void close_trials(const Shaders *shaders) {
    for (size_t i = 0; i < shaders->count; i++)
        shader_at(shaders, i)->is_closed = is_undecided(shaders->subjects[i]->fate);
}

/* Measuring takes about as long as observing did, and then there is the compiling. */
static uint64_t compile_budget_ns(const Runner *runner) {
    uint64_t left_ns = time_left_ns(runner);
    return left_ns > runner->last_wall_ns ? left_ns - runner->last_wall_ns : 0;
}

/* NULL for each program's own. */
static const char *chosen_file_of(const Arguments *arguments, const Settings *settings) {
    const char *path = option_value(arguments, "output");
    if (path && (!*path || same_text(path, "-")))
        bad_usage(arguments, "-o needs the name of a file");
    if (!path && !settings_is(settings, SETTING_TUNING, "off"))
        path = settings_path(settings, SETTING_TUNING);
    if (path)
        check_tuning_file(path);
    return path;
}

static Runner plan_runs(const Arguments *arguments) {
    const Settings *settings = checked_settings_in_force();
    HoneOptions options = settings_options(settings);
    if (!(hone_active_passes(&options) & hone_pass_named("guard")))
        bad_usage(arguments, "the pass 'guard' is off, so nothing can be tuned");
    double budget = option_number(arguments, "budget", 0.001, 1000000, 0);
    return (Runner){
        arguments, settings, options.level == HONE_LEVEL_FAST,
        option_count(arguments, "runs", 2, MOST_RUNS, budget > 0 ? MOST_RUNS : USUAL_RUNS),
        .deadline_ns = budget > 0 ? os_now_ns() + (uint64_t)(1e9 * budget) : UINT64_MAX};
}

static Status tune(const Arguments *arguments) {
    export_given_settings(arguments);
    static Tuning t;
    t.runner = plan_runs(arguments);
    t.has_chosen_limit = option_value(arguments, "runs") || option_value(arguments, "budget");
    bool is_fast = t.runner.is_fast;
    if (option_value(arguments, "tolerance") && !is_fast)
        bad_usage(arguments, "--tolerance needs --level fast; level safe lets no frame change");
    t.reference.tolerance =
        option_number(arguments, "tolerance", 0, 255, is_fast ? DEFAULT_TOLERANCE : 0);
    const char *chosen_file = chosen_file_of(arguments, t.runner.settings);
    enable_layer();
    /* Steam would keep what the trials compile, for all its users. */
    os_set_environment("DISABLE_VK_LAYER_VALVE_steam_fossilize_1", "1");
    os_set_environment("DISABLE_FOSSILIZE", "1");
    forget_databases();

    t.reference.observed = run_observing(&t.runner);
    plan_trials(&t.shaders, t.reference.observed.folder, compile_budget_ns(&t.runner));
    if (t.shaders.obstacle)
        warn("some shaders could not be observed: %s", t.shaders.obstacle);
    add_earlier_guards(&t.shaders, chosen_file, is_fast);
    measure(&t);
    close_trials(&t.shaders);
    const char *notes = check_output(&t.runner, &t.shaders, &t.reference);
    progress_end();
    print_summary(&t.shaders, t.runner.count);
    fputs(notes, stdout);
    bool is_saved = save_winners(&t.shaders, chosen_file, is_fast);
    discard_scratch();
    return is_saved ? STATUS_DONE : STATUS_FAILED;
}

static const Option options[] = {
    {"output", "FILE", "The tuning file to add to. Default: the program's own.", 'o'},
    {"runs", "N", "The most runs. Default: 4, or 20 where the sides cannot take turns.", 0},
    {"budget", "SECONDS", "The most time for all the runs together.", 0},
    {"seconds", "S", "Stop each run after this long.", 0},
    {"compare", "FILE", "Compare this file after each run, in place of standard output.", 0},
    {"tolerance", "N", "At level fast, how far a frame's channel may move, of 255. Default: 2.", 0},
    PROGRAM_CACHE_OPTION,
    {0}};

const Command tune_command = {
    .name = "tune",
    .usage = "[OPTION]... [SETTING]... -- PROGRAM [ARGUMENT]...",
    .summary = "specialize a program's shaders on the values that it uses",
    .details =
        "One run observes what PROGRAM's shaders read from uniform buffers and push constants.\n"
        "A second measures shaders that are folded for those values, and two more at most check\n"
        "the output. The faster shaders go in a tuning file, and from then on the layer uses\n"
        "them. A tuned shader tests its values, so it is right for any input.",
    .options = options,
    .takes_settings = true,
    .takes_program = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = tune};
