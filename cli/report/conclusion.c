/* The sentence that a report leads with. */
#include "cli/report/outputs.h"

#include <math.h>

static const char *describe_costs(const Report *report) {
    size_t pipelines = 0;
    for (size_t i = 0; i < report->row_count; i++)
        pipelines += report->rows[i].row->pipeline != NULL;
    const char *costs = text("%zu pipeline%s", pipelines, plural(pipelines));
    for (MeasureId id = 0; id < MEASURE_COUNT; id++) {
        double time_ns = report->measures[id].estimate.median[report->subject];
        if (time_ns > 0)
            costs = text("%s, %s %s", costs, report->measures[id].label, duration_text(time_ns));
    }
    return text("%s.", costs);
}

/* NULL if no measure has this verdict. */
static const char *changes_in_launch(const Report *report, Verdict verdict) {
    const char *changes = NULL;
    for (const Measure *measure = report->measures; measure < report->measures + MEASURE_COUNT;
         measure++) {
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

/* The measure that would be decided soonest; NULL if all are. */
static const Measure *nearest_undecided(const Report *report) {
    const Measure *nearest = report->later ? nearest_undecided(report->later) : NULL;
    for (const Measure *measure = report->measures; measure < report->measures + MEASURE_COUNT;
         measure++) {
        const Estimate *estimate = &measure->estimate;
        size_t runs = estimate->runs_needed, least = nearest ? nearest->estimate.runs_needed : 0;
        if (estimate->pairs && !is_conclusive(estimate) && (!least || (runs && runs < least)))
            nearest = measure;
    }
    return nearest;
}

const char *report_conclusion(const Report *report) {
    if (report->checks.failure)
        return report->checks.failure;
    if (!report->compared)
        return describe_costs(report);
    const char *gains = describe_changes(report, VERDICT_FASTER);
    const char *losses = describe_changes(report, VERDICT_SLOWER);
    if (gains && losses)
        return text("Hone helped in part: %s, but %s.", gains, losses);
    if (gains || losses)
        return text("Hone %s: %s.", gains ? "helped" : "did harm", gains ? gains : losses);
    const Measure *open = nearest_undecided(report);
    if (open && open->estimate.pairs < 2)
        return "Inconclusive: a verdict takes more than one run of each side.";
    if (open && open->estimate.runs_needed)
        return text(
            "Inconclusive: no gain or loss was shown, and it would take %s to decide the %s.",
            runs_text(open->estimate.runs_needed), open->label);
    if (open)
        return "Inconclusive: no gain or loss was shown, but the sides did unequal work.";
    for (MeasureId id = 0; id < MEASURE_COUNT; id++)
        if (is_conclusive(&report->measures[id].estimate))
            return text("Hone made no difference: every measure is within %.0f%%.",
                        100 * (MARGIN - 1));
    return "Inconclusive: nothing was measured on both sides.";
}
