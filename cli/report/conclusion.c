/* The sentence that a report leads with. */
#include "cli/report/outputs.h"

#include <math.h>

static const char *describe_costs(const Report *report) {
    size_t pipelines = 0;
    for (size_t i = 0; i < report->row_count; i++)
        pipelines += report->rows[i].row->pipeline != NULL;
    const char *costs = text("%zu pipeline%s", pipelines, plural(pipelines));
    for (size_t place = 0; place < MEASURE_COUNT; place++) {
        const Measure *measure = measure_at(report, place);
        double time_ns = measure->estimate.median[report->subject];
        if (time_ns > 0)
            costs = text("%s, %s %s", costs, measure->label, duration_text(time_ns));
    }
    return text("%s.", costs);
}

/* NULL if no measure has this verdict. */
static const char *changes_in_launch(const Report *report, Verdict verdict) {
    const char *changes = NULL;
    for (size_t place = 0; place < MEASURE_COUNT; place++) {
        const Measure *measure = measure_at(report, place);
        double factor = fmax(measure->estimate.ratio, 1 / measure->estimate.ratio);
        if (measure->estimate.verdict == verdict)
            changes = joined(changes, ", ",
                             text(factor < 100 ? "%s %.3g times %s" : "%s %.0f times %s",
                                  measure->label, factor, verdict_name(verdict)));
    }
    return changes;
}

static const char *describe_changes(const Report *report, Verdict verdict) {
    const char *first = changes_in_launch(report, verdict);
    if (!report->later)
        return first;
    const char *later = changes_in_launch(report->later, verdict);
    if (same_text(first, later))
        return text("%s on every launch", first);
    first = first ? text("%s on a first launch", first) : NULL;
    return later ? joined(first, ", and ", text("%s on a later launch", later)) : first;
}

static bool lead_is(const Report *report, Verdict verdict) {
    return measure_at(report, 0)->estimate.verdict == verdict ||
           (report->later && lead_is(report->later, verdict));
}

static bool is_undecided(const Measure *measure) {
    return measure->estimate.pairs && !is_conclusive(&measure->estimate);
}

/* The first in the report's order; NULL if all are decided. */
static const Measure *first_undecided(const Report *report) {
    for (size_t place = 0; place < MEASURE_COUNT; place++)
        for (const Report *launch = report; launch; launch = launch->later)
            if (is_undecided(measure_at(launch, place)))
                return measure_at(launch, place);
    return NULL;
}

static const char *what_would_decide(const Measure *measure) {
    if (measure->estimate.is_of_turns)
        return text("it would take %s to decide the %s",
                    longer_run_text(measure->estimate.runs_needed), measure->label);
    if (measure->estimate.pairs < 2)
        return "a verdict takes more than one run of each side";
    if (!measure->estimate.runs_needed)
        return text("the sides did unequal work, which leaves the %s open", measure->label);
    return text("it would take %s to decide the %s", runs_text(measure->estimate.runs_needed),
                measure->label);
}

/* At least one of the two is not NULL. The direction of the lead comes first. */
static const char *weigh_changes(const Report *report, const char *gains, const char *losses) {
    if (!losses)
        return text("Hone helped: %s.", gains);
    if (!gains)
        return text("Hone did harm: %s.", losses);
    if (lead_is(report, VERDICT_SLOWER) && !lead_is(report, VERDICT_FASTER))
        return text("Hone did harm in part: %s, but %s.", losses, gains);
    return text("Hone helped in part: %s, but %s.", gains, losses);
}

static const char *describe_no_change(const Report *report) {
    const Measure *open = first_undecided(report);
    if (open && lead_is(report, VERDICT_INCONCLUSIVE))
        return text("Inconclusive: no gain or loss was shown, and %s.", what_would_decide(open));
    if (open)
        return text("Hone made no difference to the %s, which matters most in this run; %s.",
                    measure_at(report, 0)->label, what_would_decide(open));
    for (MeasureId id = 0; id < MEASURE_COUNT; id++)
        if (is_conclusive(&report->measures[id].estimate))
            return text("Hone made no difference: every measure is within %.0f%%.",
                        100 * (MARGIN - 1));
    if (report->is_of_one_run)
        return "Inconclusive: no work ran often enough to be timed on both sides.";
    return "Inconclusive: nothing was measured on both sides.";
}

const char *report_conclusion(const Report *report) {
    if (report->checks.failure)
        return report->checks.failure;
    if (!report->compared)
        return describe_costs(report);
    const char *gains = describe_changes(report, VERDICT_FASTER);
    const char *losses = describe_changes(report, VERDICT_SLOWER);
    if (!gains && !losses)
        return describe_no_change(report);
    const char *changes = weigh_changes(report, gains, losses);
    if (lead_is(report, VERDICT_FASTER) || lead_is(report, VERDICT_SLOWER))
        return changes;
    return text("The %s matters most in this run, and %s. Apart from that, %s",
                measure_at(report, 0)->label,
                lead_is(report, VERDICT_INCONCLUSIVE) ? "is inconclusive" : "shows no difference",
                changes);
}
