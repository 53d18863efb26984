/* Whether the runs did the same thing, without which their timings say little. */
#include "report.h"

#include "support.h"

static void add_warning(Report *report, const char *warning, bool is_failure) {
    report->warnings[report->warning_count++] = warning;
    report->failed |= is_failure;
}

/* Also gives a run from each side: two that disagree, if there are such. */
static Agreement agreement_on(const Profile *profile, const char *member,
                              const cJSON *examples[SIDE_COUNT]) {
    Agreement agreement = AGREEMENT_UNKNOWN;
    examples[SIDE_A] = examples[SIDE_B] = NULL;
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < profile->run_count; i++) {
            const Run *run = &profile->runs[i];
            const cJSON *value = cJSON_GetObjectItem(run->record, member);
            if (run->side != side || !value || (side == SIDE_B && !examples[SIDE_A]))
                continue;
            if (examples[SIDE_A] &&
                !cJSON_Compare(value, cJSON_GetObjectItem(examples[SIDE_A], member), true)) {
                examples[SIDE_B] = run->record;
                return side == SIDE_A ? AGREEMENT_VARIES : AGREEMENT_DIFFERENT;
            }
            examples[side] = run->record;
            agreement = side == SIDE_B ? AGREEMENT_SAME : AGREEMENT_UNKNOWN;
        }
    }
    return agreement;
}

static void check_exit_status(Report *report) {
    const cJSON *runs[SIDE_COUNT];
    report->exit_status = agreement_on(report->profile, "status", runs);
    double a = number_member(runs[SIDE_A], "status"), b = number_member(runs[SIDE_B], "status");
    if (report->exit_status == AGREEMENT_DIFFERENT)
        add_warning(report,
                    text("The exit status differs: %.0f without Hone and %.0f with it. "
                         "`hone bisect` finds the shader.",
                         a, b),
                    true);
    else if (report->exit_status == AGREEMENT_VARIES)
        add_warning(report, text("The exit status varies even without Hone: %.0f, %.0f.", a, b),
                    true);
    else if (a > 0)
        add_warning(report, text("The program failed on both sides, with exit status %.0f.", a),
                    true);
}

static void check_output(Report *report) {
    const cJSON *runs[SIDE_COUNT];
    report->output = agreement_on(report->profile, "output", runs);
    if (report->output == AGREEMENT_DIFFERENT)
        add_warning(report, "The output differs between the runs without Hone and with it.", true);
    else if (report->output == AGREEMENT_VARIES)
        add_warning(report, "The output varies even without Hone, so it was not compared.", false);
}

static void check_layer(Report *report) {
    const Profile *profile = report->profile;
    size_t runs_with_layer = 0;
    for (size_t i = 0; i < profile->run_count; i++) {
        runs_with_layer += profile->runs[i].layer_ran;
        report->stopped |= cJSON_IsTrue(cJSON_GetObjectItem(profile->runs[i].record, "stopped"));
    }
    report->layer_ran = runs_with_layer > 0;
    if (!report->layer_ran)
        add_warning(report,
                    "The layer never ran: the program made no Vulkan instance, is in skip_apps, "
                    "or could not load the layer. Try `hone doctor`.",
                    true);
    else if (runs_with_layer < profile->run_count)
        add_warning(
            report,
            text("The layer ran in only %zu of %zu runs.", runs_with_layer, profile->run_count),
            true);
    else if (!profile->row_count)
        add_warning(report, "The layer ran, but the program created no pipeline.", false);
}

void report_check_runs(Report *report) {
    check_layer(report);
    check_exit_status(report);
    check_output(report);
    if (report->stopped)
        add_warning(report, "Runs that were stopped at the time limit have no wall time or output.",
                    false);
    size_t damaged = report->profile->damaged_lines;
    if (damaged)
        add_warning(report,
                    text("Skipped %zu damaged line%s of the profile.", damaged, plural(damaged)),
                    false);
}
