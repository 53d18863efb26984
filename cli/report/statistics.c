/* The estimate is the trimmed mean of the pairs' log ratios, with Tukey and McLaughlin's interval.
 * Pairing cancels slow drift, logarithms make noise symmetric, and trimming discards the runs that
 * something else on the machine disturbed. */
#include "cli/report/statistics.h"

#include "cli/base/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Memory layout alone moves timings by about this factor, however often they are repeated. */
static const double smallest_difference = 1.02;
static const double half_pi = 1.57079632679489661923;

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double median_of(const double *values, size_t count) {
    double *sorted = allocated(calloc(count + 1, sizeof *sorted));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] > 0)
            sorted[kept++] = values[i];
    qsort(sorted, kept, sizeof *sorted, by_value);
    double median = kept ? (sorted[(kept - 1) / 2] + sorted[kept / 2]) / 2 : 0;
    free(sorted);
    return median;
}

/* The mass within t = sqrt(degrees) * tan(angle), which is a finite series in the cosine. */
static double student_mass(double angle, size_t degrees) {
    bool odd = degrees % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (size_t power = odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / half_pi : sin(angle) * sum;
}

double student_t(double confidence, size_t degrees_of_freedom) {
    double low = 0, high = half_pi;
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        *(student_mass(middle, degrees_of_freedom) < confidence ? &low : &high) = middle;
    }
    return sqrt((double)degrees_of_freedom) * tan(low);
}

static double mean_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

/* The standard error of a mean trimmed by `cut` at each end. Overwrites the trimmed values. */
static double trimmed_error(double *sorted, size_t count, size_t cut) {
    for (size_t i = 0; i < cut; i++) {
        sorted[i] = sorted[cut];
        sorted[count - 1 - i] = sorted[count - 1 - cut];
    }
    double mean = mean_of(sorted, count), squares = 0, kept = (double)(count - 2 * cut);
    for (size_t i = 0; i < count; i++)
        squares += (sorted[i] - mean) * (sorted[i] - mean);
    return sqrt(squares / (kept * (kept - 1)));
}

static void judge(Estimate *estimate, double *logs, double confidence) {
    size_t count = estimate->pairs;
    size_t cut = count < 7 ? 0 : count / 5; /* a few pairs have none to spare */
    qsort(logs, count, sizeof *logs, by_value);
    double center = mean_of(logs + cut, count - 2 * cut);
    estimate->ratio = exp(center);
    if (count < 2)
        return;
    double margin = student_t(confidence, count - 2 * cut - 1) * trimmed_error(logs, count, cut);
    estimate->low = exp(fmax(center - margin, -40));
    estimate->high = exp(fmin(center + margin, 40));
    if (estimate->high < 1 / smallest_difference)
        estimate->verdict = VERDICT_FASTER;
    else if (estimate->low > smallest_difference)
        estimate->verdict = VERDICT_SLOWER;
}

Estimate estimate_ratio(const double *a, const double *b, size_t count, size_t family_size) {
    Estimate estimate = {.median = {median_of(a, count), median_of(b, count)}};
    double *logs = allocated(calloc(count + 1, sizeof *logs));
    for (size_t i = 0; i < count; i++)
        if (a[i] > 0 && b[i] > 0)
            logs[estimate.pairs++] = log(b[i] / a[i]);
    if (estimate.pairs)
        judge(&estimate, logs, 1 - (1 - CONFIDENCE) / (double)family_size);
    free(logs);
    return estimate;
}

Side side_of_turn(size_t turn) {
    return (turn + 1) / 2 % 2 ? SIDE_B : SIDE_A;
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"no difference", "faster", "slower"};
    return names[verdict];
}

const char *duration_text(double nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    if (nanoseconds <= 0)
        return "-";
    double value = nanoseconds;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;
    return text("%.*f %s", value < 9.995 ? 2 : value < 99.95, value, units[unit]);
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
    return text(ratio < 0.01 ? "%.1g" : ratio < 10 ? "%.3f" : "%.3g", ratio);
}

void print_estimate(const char *label, const Estimate *estimate) {
    bool judged = estimate->pairs >= 2;
    const char *interval = text("%s to %s", ratio_text(estimate->low), ratio_text(estimate->high));
    const char *verdict = verdict_name(estimate->verdict);
    if (estimate->verdict != VERDICT_NO_DIFFERENCE)
        verdict = text("%s, %.2f times", verdict, fmax(estimate->ratio, 1 / estimate->ratio));
    else if (!judged)
        verdict = estimate->pairs ? "too few runs" : "not measured";
    print_columns(
        label, duration_text(estimate->median[SIDE_A]), duration_text(estimate->median[SIDE_B]),
        estimate->pairs ? ratio_text(estimate->ratio) : "-", judged ? interval : "-", verdict);
}
