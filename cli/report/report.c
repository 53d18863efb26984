/* Turns a profile's costs into estimates. */
#include "cli/report/report.h"

#include <stdlib.h>
#include <string.h>

/* One measure's value in each run of each side. */
typedef struct Series {
    double *values[SIDE_COUNT];
    size_t length;
} Series;

typedef struct Analysis {
    Report *report;
    size_t *position; /* of each run in its side's series, or TABLE_ABSENT to leave it out */
    size_t length;
} Analysis;

static Series series_create(const Analysis *analysis) {
    double *values = allocated(calloc(SIDE_COUNT * analysis->length + 1, sizeof *values));
    return (Series){{values, values + analysis->length}, analysis->length};
}

static void series_add(const Analysis *analysis, Series *series, size_t run, double value) {
    if (analysis->position[run] != TABLE_ABSENT)
        series->values[analysis->report->profile->runs[run].side][analysis->position[run]] += value;
}

/* Frees the series. */
static Estimate series_finish(Series *series, size_t family_size) {
    Estimate estimate =
        estimate_ratio(series->values[SIDE_A], series->values[SIDE_B], series->length, family_size);
    free(series->values[SIDE_A]);
    return estimate;
}

/* With nothing to compare them with, a profile's processes are the parts of one run. */
static Analysis place_runs(Report *report) {
    const Profile *profile = report->profile;
    Analysis analysis = {report, keep(calloc(profile->run_count + 1, sizeof(size_t))), 1};
    for (size_t i = 0; i < profile->run_count; i++) {
        const Run *run = &profile->runs[i];
        bool counts = run->record || run->pipeline_count;
        analysis.position[i] = counts ? report->runs[run->side]++ : TABLE_ABSENT;
    }
    report->compared = report->runs[SIDE_A] && report->runs[SIDE_B];
    report->subject = report->runs[SIDE_A] && !report->runs[SIDE_B] ? SIDE_A : SIDE_B;
    if (report->compared)
        analysis.length = report->runs[report->runs[SIDE_B] > report->runs[SIDE_A]];
    else
        memset(analysis.position, 0, profile->run_count * sizeof(size_t));
    return analysis;
}

static const char *name_of_pipeline(const Row *row) {
    return row->name && *row->name ? row->name : row->key;
}

static const char *name_of_row(const Profile *profile, const Row *row) {
    enum {
        NAMES_SHOWN = 3
    };
    if (!row->member_count)
        return name_of_pipeline(row);
    const char *names = NULL;
    for (size_t i = 0; i < row->member_count && i < NAMES_SHOWN; i++)
        names = joined(names, " + ", name_of_pipeline(&profile->rows[row->members[i]]));
    if (row->member_count > NAMES_SHOWN)
        return text("%s + %zu more", names, row->member_count - NAMES_SHOWN);
    return names;
}

static double typical_gpu_count(const Analysis *analysis, const Row *row) {
    Series counts = series_create(analysis);
    for (size_t i = 0; i < row->cost_count; i++)
        series_add(analysis, &counts, row->costs[i].run, row->costs[i].gpu_count);
    Estimate typical = series_finish(&counts, 1);
    return typical.median[typical.median[SIDE_A] > 0 ? SIDE_A : SIDE_B];
}

/* A program that runs for a set time does more work on its faster side, so each run's GPU time is
 * scaled to the same number of dispatches or draws. */
static ReportRow analyze_row(const Analysis *analysis, const Row *row, Series *total_gpu) {
    const Report *report = analysis->report;
    double count = typical_gpu_count(analysis, row);
    Series creation = series_create(analysis), gpu = series_create(analysis);
    Series hone = series_create(analysis);
    for (size_t i = 0; i < row->cost_count; i++) {
        const Cost *cost = &row->costs[i];
        double scale = report->compared && cost->gpu_count > 0 ? count / cost->gpu_count : 1;
        series_add(analysis, &creation, cost->run, cost->hone_ns + cost->driver_ns);
        series_add(analysis, &hone, cost->run, cost->hone_ns);
        series_add(analysis, &gpu, cost->run, cost->gpu_ns * scale);
        series_add(analysis, total_gpu, cost->run, cost->gpu_ns * scale);
    }
    size_t family_size = 2 * report->profile->row_count;
    return (ReportRow){.row = row,
                       .name = name_of_row(report->profile, row),
                       .creation = series_finish(&creation, family_size),
                       .gpu = series_finish(&gpu, family_size),
                       .hone_ns = series_finish(&hone, 1).median[report->subject],
                       .gpu_count = count};
}

static double weight_of(const ReportRow *row) {
    double a = row->creation.median[SIDE_A] + row->gpu.median[SIDE_A];
    double b = row->creation.median[SIDE_B] + row->gpu.median[SIDE_B];
    return a > b ? a : b;
}

static int costliest_first(const void *a, const void *b) {
    const ReportRow *left = a, *right = b;
    if (weight_of(left) == weight_of(right))
        return strcmp(left->row->key, right->row->key);
    return weight_of(left) > weight_of(right) ? -1 : 1;
}

static void analyze_rows(const Analysis *analysis) {
    Report *report = analysis->report;
    Series gpu = series_create(analysis);
    report->row_count = report->profile->row_count;
    report->rows = keep(calloc(report->row_count + 1, sizeof *report->rows));
    for (size_t i = 0; i < report->row_count; i++)
        report->rows[i] = analyze_row(analysis, &report->profile->rows[i], &gpu);
    qsort(report->rows, report->row_count, sizeof *report->rows, costliest_first);
    report->gpu = series_finish(&gpu, 1);
}

static void analyze_totals(const Analysis *analysis) {
    Report *report = analysis->report;
    Series wall = series_create(analysis), creation = series_create(analysis);
    Series hone = series_create(analysis);
    for (size_t i = 0; i < report->profile->run_count; i++) {
        const Run *run = &report->profile->runs[i];
        if (!cJSON_IsTrue(cJSON_GetObjectItem(run->record, "stopped")))
            series_add(analysis, &wall, i, number_member(run->record, "wall_ns"));
        series_add(analysis, &creation, i, run->hone_ns + run->driver_ns);
        series_add(analysis, &hone, i, run->hone_ns);
    }
    report->wall = series_finish(&wall, 1);
    report->creation = series_finish(&creation, 1);
    report->hone_ns = series_finish(&hone, 1).median[report->subject];
}

/* Where creation and GPU time disagree, the larger change decides. */
static Verdict verdict_of_row(const ReportRow *row) {
    const Estimate *measures[] = {&row->creation, &row->gpu};
    double change = 0;
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (measures[i]->verdict != VERDICT_NO_DIFFERENCE)
            change += measures[i]->median[SIDE_B] - measures[i]->median[SIDE_A];
    return change > 0 ? VERDICT_SLOWER : change < 0 ? VERDICT_FASTER : VERDICT_NO_DIFFERENCE;
}

/* The list is printed for pasting into a file or a shell. */
static bool is_hash(const char *hash) {
    return hash && *hash && !hash[strspn(hash, "0123456789abcdef")];
}

/* Adds the row's shaders that are not yet in `seen` to it, and to `list` if that is not NULL. */
static void collect_hashes(const Profile *profile, const Row *row, Table *seen, Buffer *list) {
    for (size_t i = 0; i == 0 || i < row->member_count; i++) {
        const Row *member = row->member_count ? &profile->rows[row->members[i]] : row;
        const cJSON *stage;
        cJSON_ArrayForEach (stage, array_member(member->pipeline, "stages")) {
            const char *hash = string_member(stage, "hash");
            if (!is_hash(hash) || table_get(seen, hash) != TABLE_ABSENT)
                continue;
            table_set(seen, hash, 0);
            if (list)
                buffer_add_item(list, hash);
        }
    }
}

/* A shader that a faster pipeline also uses is not offered. */
static const char *shaders_to_skip(const Report *report) {
    Buffer list = {0};
    Table seen = {0};
    for (size_t i = 0; i < report->row_count; i++)
        if (verdict_of_row(&report->rows[i]) == VERDICT_FASTER)
            collect_hashes(report->profile, report->rows[i].row, &seen, NULL);
    for (size_t i = 0; i < report->row_count; i++)
        if (verdict_of_row(&report->rows[i]) == VERDICT_SLOWER)
            collect_hashes(report->profile, report->rows[i].row, &seen, &list);
    table_free(&seen);
    const char *skipped_already = string_member(report->profile->comparison, "skip_shaders");
    return list.data ? joined(skipped_already, ",", keep(list.data)) : NULL;
}

Report report_create(const Profile *profile) {
    const char *command = string_member(profile->comparison, "command");
    const char *program = profile->program ? profile->program : "unknown program";
    Report report = {
        .profile = profile, .title = command ? command : program, .checks = check_runs(profile)};
    Analysis analysis = place_runs(&report);
    analyze_totals(&analysis);
    analyze_rows(&analysis);
    report.skip_shaders = shaders_to_skip(&report);
    return report;
}
