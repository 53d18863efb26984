/* The report for a terminal. */
#include "cli/report/outputs.h"

#include <stdio.h>

enum {
    ROWS_SHOWN = 10
};

static void print_measure(const Report *report, const char *label, const Estimate *estimate) {
    if (report->compared)
        print_estimate(label, estimate);
    else
        printf("%-28s %10s\n", label, duration_text(estimate->median[report->subject]));
}

static void print_stage(const cJSON *stage) {
    const char *name = string_member(stage, "stage"), *hash = string_member(stage, "hash");
    printf("  %s %s", printable(name ? name : "stage"), printable(hash ? hash : "without code"));
    if (number_member(stage, "instructions_before") > 0)
        printf(": %.0f -> %.0f instructions", number_member(stage, "instructions_before"),
               number_member(stage, "instructions_after"));
    putchar('\n');
}

static void print_variant(const cJSON *variant) {
    const char *state = string_member(variant, "state");
    printf("  variant");
    const cJSON *value;
    cJSON_ArrayForEach (value, array_member(variant, "values"))
        printf(" %.0f=%.0f", number_member(value, "offset"), number_member(value, "value"));
    printf(": %s", printable(state ? state : "unknown"));
    double before = number_member(variant, "original_ns");
    double after = number_member(variant, "variant_ns");
    if (same_text(state, "kept") && before > 0 && after > 0)
        printf(", %s -> %s a dispatch, %.2f times the speed", duration_text(before),
               duration_text(after), before / after);
    putchar('\n');
}

static bool was_measured(const Estimate *estimate) {
    return estimate->median[SIDE_A] > 0 || estimate->median[SIDE_B] > 0;
}

static const char *share_text(double share) {
    return share < 0.005 ? "under 1% of GPU time" : text("%.0f%% of GPU time", 100 * share);
}

static void print_row(const Report *report, const ReportRow *row) {
    printf("\n%s", printable(row->name));
    if (row->gpu_share > 0)
        printf(": %s", share_text(row->gpu_share));
    putchar('\n');
    const cJSON *stage;
    cJSON_ArrayForEach (stage, array_member(row->row->pipeline, "stages"))
        print_stage(stage);
    for (size_t i = 0; i < row->row->variant_count; i++)
        print_variant(row->row->variants[i]);
    if (was_measured(&row->creation))
        print_measure(report, "  creation time", &row->creation);
    if (was_measured(&row->gpu))
        print_measure(report, "  GPU time", &row->gpu);
    if (row->is_fixed)
        puts("  could not take turns");
    if (row->later && was_measured(&row->later->creation))
        print_measure(report, "  creation time, later", &row->later->creation);
    if (row->later && was_measured(&row->later->gpu))
        print_measure(report, "  GPU time, later", &row->later->gpu);
}

/* Rows that get one line together. */
typedef struct Rest {
    size_t count;
    double gpu_share;
} Rest;

static void print_rest(Rest rest, const char *reason) {
    if (!rest.count)
        return;
    printf("\n%zu more row%s %s", rest.count, plural(rest.count), reason);
    if (rest.gpu_share > 0)
        printf(": %s", share_text(rest.gpu_share));
    putchar('\n');
}

static void print_rows(const Report *report) {
    Rest folded = {0}, cut = {0};
    size_t shown = 0;
    for (const ReportRow *row = report->rows; row < report->rows + report->row_count; row++) {
        if (!row->is_folded && shown < ROWS_SHOWN) {
            print_row(report, row);
            shown++;
            continue;
        }
        Rest *rest = row->is_folded ? &folded : &cut;
        rest->count++;
        rest->gpu_share += row->gpu_share;
    }
    print_rest(cut, "that --html and --json show");
    print_rest(folded,
               report->compared ? "with little time and no clear change" : "with little time");
}

static void print_heading(const Report *report) {
    const char *cache = string_member(report->profile->comparison, "cache");
    printf("%s\n\n%s\n", report_conclusion(report), printable(report->title));
    if (report->profile->device)
        printf("on %s\n", printable(report->profile->device));
    if (report->is_of_one_run)
        puts("one run, in which the sides took turns");
    else if (report->compared)
        printf("%zu run%s without Hone and %zu with it%s\n", report->runs[SIDE_A],
               plural(report->runs[SIDE_A]), report->runs[SIDE_B],
               cache ? text(", %s driver cache", printable(cache)) : "");
}

static void print_hitches(const Report *report) {
    const double *hitches = report->frames.hitches;
    printf("%-28s", text("hitches (over %s)", duration_text(report->frames.hitch_ns)));
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        if (report->compared || side == report->subject)
            printf(" %10g", hitches[side]);
    putchar('\n');
}

static void print_totals(const Report *report, const char *heading) {
    putchar('\n');
    if (report->compared)
        print_estimate_heading(heading);
    for (size_t place = 0; place < MEASURE_COUNT; place++) {
        const Measure *measure = measure_at(report, place);
        ptrdiff_t id = measure - report->measures;
        bool is_expected = id == MEASURE_GPU || (id == MEASURE_CREATION && !report->is_of_one_run);
        if (was_measured(&measure->estimate) || is_expected)
            print_measure(report, measure->label, &measure->estimate);
        if (id == MEASURE_WORST_FRAMES && report->frames.were_shown)
            print_hitches(report);
    }
    if (report->hone_ns > 0)
        printf("Hone's own time, part of the creation time: %s\n", duration_text(report->hone_ns));
}

static void print_remarks(const Report *report) {
    const Checks *checks = &report->checks;
    if (checks->output == AGREEMENT_SAME && checks->exit_status == AGREEMENT_SAME)
        puts("Exit status and output are the same on both sides.");
    if (checks->pictures.agreement == AGREEMENT_SAME)
        printf("The pixels are the same in %zu checked frame%s.\n", checks->pictures.same,
               plural(checks->pictures.same));
    for (size_t i = 0; i < report->note_count; i++)
        puts(report->notes[i]);
}

void report_print(const Report *report) {
    print_heading(report);
    print_totals(report, report->later ? "First launch" : "");
    if (report->later) {
        print_totals(report->later, "Later launch");
        putchar('\n');
    }
    print_remarks(report);
    print_rows(report);
    if (report->skip_shaders)
        printf("\nSome shaders got slower. This setting leaves them alone:\n"
               "  hone_optimizer.skip_shaders = %s\n",
               printable(report->skip_shaders));
    for (size_t i = 0; i < report->checks.warning_count; i++)
        printf("%s%s\n", i ? "" : "\n", report->checks.warnings[i]);
}
