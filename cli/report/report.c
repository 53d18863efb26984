/* Turns a profile's costs into estimates. */
#include "cli/report/report.h"

#include "cli/report/names.h"
#include "cli/report/skip_list.h"
#include "cli/report/turns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Measure unmeasured[MEASURE_COUNT] = {
    [MEASURE_FRAME] = {.key = "frame_time", .label = "frame time"},
    [MEASURE_WORST_FRAMES] = {.key = "worst_frame_time", .label = "worst 1% of frames"},
    [MEASURE_WALL] = {.key = "wall_time", .label = "wall time"},
    [MEASURE_CREATION] = {.key = "creation_time", .label = "creation time"},
    [MEASURE_GPU] = {.key = "gpu_time", .label = "GPU time"}};

/* A side that gets further within a time limit also creates more pipelines, which is no loss. */
static Estimate creation_of_shared_pipelines(const Pairing *pairing) {
    const Profile *profile = pairing->profile;
    Series creation = series_create(pairing);
    for (size_t i = 0; i < profile->row_count; i++) {
        const Row *row = &profile->rows[i];
        for (size_t j = 0; row->cost_count == profile->run_count && j < row->cost_count; j++)
            series_add(&creation, row->costs[j].run,
                       row->costs[j].hone_ns + row->costs[j].driver_ns);
    }
    return series_estimate(&creation, pairing->total_count);
}

static void analyze_totals(Report *report, const Progress *progress) {
    const Pairing *pairing = progress->amounts.pairing;
    Series wall = series_create(pairing), creation = series_create(pairing);
    Series hone = series_create(pairing);
    for (size_t i = 0; i < pairing->profile->run_count; i++) {
        const Run *run = &pairing->profile->runs[i];
        if (!flag_member(run->record, "stopped"))
            series_add(&wall, i, number_member(run->record, "wall_ns"));
        series_add(&creation, i, run->hone_ns + run->driver_ns);
        series_add(&hone, i, run->hone_ns);
    }
    report->hone_ns = series_subject_median(&hone);
    report->frames = analyze_frames(pairing);
    Measure *measures = report->measures;
    measures[MEASURE_FRAME].estimate = report->frames.median;
    measures[MEASURE_WORST_FRAMES].estimate = report->frames.worst;
    measures[MEASURE_WALL].estimate = series_estimate(&wall, pairing->total_count);
    measures[MEASURE_CREATION].estimate = series_estimate(&creation, pairing->total_count);
    measures[MEASURE_GPU].estimate = total_gpu_time(progress);
    Estimate shared =
        progress->was_cut_short ? creation_of_shared_pipelines(pairing) : (Estimate){0};
    if (shared.pairs)
        measures[MEASURE_CREATION].estimate = shared;
}

/* The worst frames are too noisy to wait for. */
bool report_is_clear(const Profile *profile) {
    Pairing pairing = pair_runs(profile, early_look_widening(profile->run_count / SIDE_COUNT));
    if (!pairing.widening)
        return false;
    Progress progress = measure_progress(&pairing);
    Report report = {0};
    analyze_totals(&report, &progress);
    series_free(&progress.amounts);
    bool is_clear = true;
    for (MeasureId id = 0; id < MEASURE_COUNT; id++)
        is_clear &= id == MEASURE_WORST_FRAMES || !report.measures[id].estimate.runs_needed;
    return is_clear && (!profile->later || report_is_clear(profile->later));
}

static bool has_ended(const Profile *profile, const char *reason) {
    return same_text(string_member(profile->ending, "reason"), reason);
}

static size_t widening_of(const Profile *profile) {
    size_t early = early_look_widening(profile->run_count / SIDE_COUNT);
    if (early && has_ended(profile, "clear"))
        return early;
    return flag_member(profile->comparison, "stops_early") ? LAST_LOOK_WIDENING : 1;
}

static void add_note(Report *report, const char *note) {
    report->notes[report->note_count++] = note;
}

static void add_notes_on_runs(Report *report, const Progress *progress) {
    const Profile *profile = report->profile;
    double databases = number_member(profile->comparison, "databases");
    if (databases > 0)
        add_note(report, text("Both sides had %.0f read-only database%s of precompiled shaders.",
                              databases, databases > 1 ? "s" : ""));
    if (has_ended(profile, "clear"))
        add_note(report, "The runs ended early, because the answer was clear.");
    else if (has_ended(profile, "budget"))
        add_note(report, "The runs ended at the time budget.");
    else if (has_ended(profile, "warm-up"))
        add_note(report, "The runs ended at the warm-up, and these are its figures.");
    if (profile->is_software)
        add_note(report, "This is a software driver. It compiles shaders at their first use, so "
                         "compilation is part of GPU time.");
    if (progress->was_cut_short && report->compared)
        add_note(report, "Runs were stopped at a time limit, so GPU time is scaled to equal work, "
                         "and creation time covers the pipelines that every run created.");
    else if (progress->is_unequal)
        add_note(report, "The sides did unequal amounts of work, so a change in GPU time counts "
                         "only if it shows both in total and for equal work.");
}

static void add_notes_on_turns(Report *report) {
    Turns work = sum_of_turns(report->profile, SCOPE_ALL_WORK);
    if (fixed_share(&work) >= 0.005 && !is_mostly_fixed(&work))
        add_note(report, text("%.0f%% of the GPU time could not take turns, so a change in that "
                              "part does not show.",
                              100 * fixed_share(&work)));
    add_note(report, "Times leave out each pipeline's first use. One run cannot compare creation "
                     "time or output: `hone ab` without --once does.");
}

static void add_note_on_labels(Report *report) {
    if (lacks_dawn_labels(report->profile))
        add_note(report, "Dawn passes the program's labels on only with its toggle "
                         "use_user_defined_labels_in_backend. Give Chromium "
                         "--enable-dawn-features=use_user_defined_labels_in_backend, give the same "
                         "without the leading dashes to create() of the npm package webgpu, or "
                         "name the toggle in the device's DawnTogglesDescriptor.");
}

/* How long a measure lasts on the slower side, in a first launch and a later one together. */
static double time_spent_in(const Report *report, MeasureId id) {
    double longest_ns = 0;
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        double count = id == MEASURE_FRAME ? report->frames.count[side] : 1;
        longest_ns = fmax(longest_ns, count * report->measures[id].estimate.median[side]);
    }
    return longest_ns + (report->later ? time_spent_in(report->later, id) : 0);
}

/* Frames, or without them the GPU's work, unless creating pipelines takes longer than that. */
static MeasureId choose_lead(const Report *report) {
    MeasureId work = report->frames.were_shown ? MEASURE_FRAME : MEASURE_GPU;
    bool is_creation_longer = time_spent_in(report, MEASURE_CREATION) > time_spent_in(report, work);
    return is_creation_longer ? MEASURE_CREATION : work;
}

const Measure *measure_at(const Report *report, size_t place) {
    if (place == 0)
        return &report->measures[report->lead];
    return &report->measures[place <= report->lead ? place - 1 : place];
}

static Report *add_later_launches(Report *report) {
    Report *later = keep(malloc(sizeof *later));
    *later = report_create(report->profile->later);
    report->later = later;
    Table places = {0};
    for (size_t i = 0; i < later->row_count; i++)
        table_set(&places, later->rows[i].row->key, i);
    for (size_t i = 0; i < report->row_count; i++) {
        size_t place = table_get(&places, report->rows[i].row->key);
        report->rows[i].later = place == TABLE_ABSENT ? NULL : &later->rows[place];
    }
    table_free(&places);
    return later;
}

static void analyze_runs(Report *report) {
    const Profile *profile = report->profile;
    Pairing pairing = pair_runs(profile, widening_of(profile));
    memcpy(report->runs, pairing.runs, sizeof report->runs);
    report->compared = pairing.compared;
    report->subject = pairing.subject;
    Progress progress = measure_progress(&pairing);
    analyze_totals(report, &progress);
    report->rows = analyze_rows(&progress, &report->row_count);
    Report *later = profile->later ? add_later_launches(report) : NULL;
    report->lead = choose_lead(report);
    if (later)
        later->lead = report->lead;
    add_notes_on_runs(report, &progress);
    series_free(&progress.amounts);
}

static void analyze_turns(Report *report) {
    const Profile *profile = report->profile;
    report->runs[SIDE_A] = report->runs[SIDE_B] = 1;
    report->compared = true;
    report->subject = SIDE_B;
    report->measures[MEASURE_FRAME].estimate = frame_time_of_turns(profile);
    report->measures[MEASURE_GPU].estimate = total_gpu_time_of_turns(profile);
    report->rows = analyze_rows_by_turns(profile, &report->row_count);
    report->lead = report->measures[MEASURE_FRAME].estimate.pairs ? MEASURE_FRAME : MEASURE_GPU;
    add_notes_on_turns(report);
}

Report report_create(const Profile *profile) {
    const char *command = string_member(profile->comparison, "command");
    const char *program = profile->program ? profile->program : "unknown program";
    Report report = {.profile = profile,
                     .title = command ? command : program,
                     .is_of_one_run = is_of_one_run(profile),
                     .checks = check_runs(profile)};
    memcpy(report.measures, unmeasured, sizeof unmeasured);
    if (report.is_of_one_run)
        analyze_turns(&report);
    else
        analyze_runs(&report);
    fold_rows(report.rows, report.row_count, report.compared);
    report.skip_shaders = shaders_to_skip(profile, report.rows, report.row_count);
    add_note_on_labels(&report);
    return report;
}
