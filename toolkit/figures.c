#include "toolkit/figures.h"

#include "toolkit/support.h"

#include <math.h>
#include <stdio.h>

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"inconclusive", "no difference", "faster", "slower"};
    return names[verdict];
}

const char *runs_text(size_t runs) {
    return runs > MOST_RUNS_FORETOLD ? text("over %d runs", MOST_RUNS_FORETOLD)
                                     : text("about %zu runs", runs);
}

const char *longer_run_text(size_t times) {
    return times > MOST_RUNS_FORETOLD ? text("a run over %d times as long", MOST_RUNS_FORETOLD)
                                      : text("a run about %zu times as long", times);
}

const char *verdict_text(const Estimate *estimate) {
    if (shows_change(estimate))
        return text("%s, %.2f times", verdict_name(estimate->verdict),
                    fmax(estimate->ratio, 1 / estimate->ratio));
    if (is_conclusive(estimate))
        return verdict_name(estimate->verdict);
    if (estimate->is_of_turns && estimate->pairs)
        return text("inconclusive, needs %s", longer_run_text(estimate->runs_needed));
    if (estimate->pairs < 2)
        return estimate->pairs ? "inconclusive, too few runs" : "not measured";
    if (!estimate->runs_needed)
        return "inconclusive, unequal work";
    return text("inconclusive, needs %s", runs_text(estimate->runs_needed));
}

static int decimals_for_three_digits(double value) {
    if (value < 9.995)
        return 2;
    return value < 99.95 ? 1 : 0;
}

const char *duration_text(double nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    if (nanoseconds <= 0)
        return "-";
    double value = nanoseconds;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;
    return text("%.*f %s", decimals_for_three_digits(value), value, units[unit]);
}

static void print_columns(const char *label, const char *a, const char *b, const char *ratio,
                          const char *interval, const char *verdict) {
    printf("%-28s %10s %10s %7s  %-16s %s\n", label, a, b, ratio, interval, verdict);
}

void print_estimate_heading(const char *label) {
    print_columns(label, "without", "with Hone", "ratio", text("%.0f%% interval", 100 * CONFIDENCE),
                  "verdict");
}

static const char *ratio_text(double ratio) {
    if (ratio < 0.01)
        return text("%.1g", ratio);
    return text(ratio < 10 ? "%.3f" : "%.3g", ratio);
}

void print_estimate(const char *label, const Estimate *estimate) {
    const char *interval = text("%s to %s", ratio_text(estimate->low), ratio_text(estimate->high));
    print_columns(label, duration_text(estimate->median[SIDE_A]),
                  duration_text(estimate->median[SIDE_B]),
                  shows_change(estimate) ? ratio_text(estimate->ratio) : "-",
                  has_interval(estimate) ? interval : "-", verdict_text(estimate));
}
