#include "cli/report/rows.h"

#include "cli/report/names.h"
#include "cli/report/turns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_GROUPS = 8,
    ROWS_NEVER_FOLDED = 3
};

/* A row that has not changed is shown from this share of the time. A comparison is read for its
 * changes, and a single profile for its costs. */
static const double least_share_in_comparison = 0.05, least_share_in_profile = 0.01;

static double gpu_ns_of(const Row *row) {
    double sum = 0;
    for (size_t i = 0; i < row->cost_count; i++)
        sum += row->costs[i].gpu_ns;
    return sum;
}

static int pipelines_then_costliest_groups(const void *a, const void *b) {
    const ReportRow *left = a, *right = b;
    if (!left->is_group || !right->is_group)
        return left->is_group - right->is_group;
    double difference = gpu_ns_of(right->row) - gpu_ns_of(left->row);
    if (difference == 0)
        return strcmp(left->row->key, right->row->key);
    return difference > 0 ? 1 : -1;
}

static ReportRow merge_groups(const Profile *profile, const ReportRow *groups, size_t count) {
    Row *merged = keep(calloc(1, sizeof *merged));
    *merged = (Row){.key = text("other-groups"),
                    .unit = groups->row->unit,
                    .costs = keep(calloc(profile->run_count, sizeof(Cost))),
                    .cost_count = profile->run_count};
    for (size_t run = 0; run < profile->run_count; run++)
        merged->costs[run].run = run;
    for (const ReportRow *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < group->row->cost_count; i++) {
            const Cost *cost = &group->row->costs[i];
            merged->costs[cost->run].gpu_ns += cost->gpu_ns;
            merged->costs[cost->run].gpu_count += cost->gpu_count;
        }
    }
    return (ReportRow){
        .row = merged, .name = text("%zu other sets of pipelines", count), .is_group = true};
}

/* A game's render passes hold ever new sets of pipelines, so all but a few share one row. */
static ReportRow *choose_rows(const Profile *profile, size_t *count) {
    ReportRow *rows = keep(calloc(profile->row_count + 1, sizeof *rows));
    size_t groups = 0;
    for (size_t i = 0; i < profile->row_count; i++) {
        rows[i] =
            (ReportRow){.row = &profile->rows[i], .is_group = profile->rows[i].member_count > 0};
        groups += rows[i].is_group;
    }
    *count = profile->row_count;
    if (groups > MOST_GROUPS) {
        size_t rest = groups - MOST_GROUPS + 1;
        qsort(rows, *count, sizeof *rows, pipelines_then_costliest_groups);
        *count -= rest;
        rows[*count] = merge_groups(profile, &rows[*count], rest);
        ++*count;
    }
    return rows;
}

static void analyze_row(const Progress *progress, ReportRow *row, size_t family_size) {
    const Pairing *pairing = progress->amounts.pairing;
    Series creation = series_create(pairing), hone = series_create(pairing);
    for (size_t i = 0; i < row->row->cost_count; i++) {
        const Cost *cost = &row->row->costs[i];
        series_add(&creation, cost->run, cost->hone_ns + cost->driver_ns);
        series_add(&hone, cost->run, cost->hone_ns);
    }
    if (!row->name)
        row->name = name_of_row(pairing->profile, row->row);
    row->creation = series_estimate(&creation, family_size);
    row->gpu = gpu_time_of_row(progress, row->row, family_size, &row->gpu_count);
    row->hone_ns = series_subject_median(&hone);
    row->weight = fmax(row->creation.median[SIDE_A] + row->gpu.median[SIDE_A],
                       row->creation.median[SIDE_B] + row->gpu.median[SIDE_B]);
}

static int costliest_first(const void *a, const void *b) {
    const ReportRow *left = a, *right = b;
    if (left->weight == right->weight)
        return strcmp(left->row->key, right->row->key);
    return left->weight > right->weight ? -1 : 1;
}

static void share_gpu_time(ReportRow *rows, size_t count, Side side) {
    double total_ns = 0;
    for (size_t i = 0; i < count; i++)
        total_ns += rows[i].gpu.median[side];
    for (size_t i = 0; i < count && total_ns > 0; i++)
        rows[i].gpu_share = rows[i].gpu.median[side] / total_ns;
}

ReportRow *analyze_rows(const Progress *progress, size_t *count) {
    const Pairing *pairing = progress->amounts.pairing;
    ReportRow *rows = choose_rows(pairing->profile, count);
    for (size_t i = 0; i < *count; i++)
        analyze_row(progress, &rows[i], 2 * *count);
    qsort(rows, *count, sizeof *rows, costliest_first);
    share_gpu_time(rows, *count, pairing->compared ? SIDE_A : pairing->subject);
    return rows;
}

/* For each of `rows`, from malloc. The groups that have no row of their own are in the last. */
static Turns *turns_of_rows(const Profile *profile, const ReportRow *rows, size_t count) {
    Table places = {0};
    for (size_t i = 0; i < count; i++)
        table_set(&places, rows[i].row->key, i);
    Turns *sums = allocated(calloc(count + 1, sizeof *sums));
    for (size_t i = 0; i < profile->turns_count; i++) {
        const Turns *turns = &profile->turns[i];
        if (turns->scope != SCOPE_PIPELINES)
            continue;
        size_t place = table_get(&places, profile->rows[turns->row].key);
        add_turns(&sums[place == TABLE_ABSENT ? count - 1 : place], turns);
    }
    table_free(&places);
    return sums;
}

/* The rows divide the chance of an error by their shares, so a crowd of small ones does not blur
 * those that matter. */
ReportRow *analyze_rows_by_turns(const Profile *profile, size_t *count) {
    ReportRow *rows = choose_rows(profile, count);
    Turns *turns = turns_of_rows(profile, rows, *count);
    double total_ns = sum_of_turns(profile, SCOPE_PIPELINES).gpu_ns;
    for (size_t i = 0; i < *count; i++) {
        ReportRow *row = &rows[i];
        if (!row->name)
            row->name = name_of_row(profile, row->row);
        if (turns[i].gpu_ns == 0)
            continue;
        row->weight = turns[i].gpu_ns;
        row->gpu_share = turns[i].gpu_ns / total_ns;
        row->gpu_count = turns[i].count;
        row->is_fixed = is_mostly_fixed(&turns[i]);
        row->gpu = gpu_time_of_turns(&turns[i], 1 / row->gpu_share);
    }
    free(turns);
    qsort(rows, *count, sizeof *rows, costliest_first);
    return rows;
}

bool row_has_changed(const ReportRow *row) {
    return shows_change(&row->creation) || shows_change(&row->gpu) ||
           (row->later && row_has_changed(row->later));
}

void fold_rows(ReportRow *rows, size_t count, bool compared) {
    double least_share = compared ? least_share_in_comparison : least_share_in_profile;
    double total_weight = 0;
    for (size_t i = 0; i < count; i++)
        total_weight += rows[i].weight;
    for (size_t i = ROWS_NEVER_FOLDED; i < count; i++) {
        bool is_costly =
            rows[i].gpu_share >= least_share || rows[i].weight > least_share * total_weight;
        rows[i].is_folded = !is_costly && !row_has_changed(&rows[i]);
    }
}
