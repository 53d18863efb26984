/* The interval is Tukey and McLaughlin's for the trimmed mean of the pairs' log ratios, stretched
 * to hold the ratio of the medians. Pairing cancels slow drift, logarithms make noise symmetric,
 * and trimming discards the runs that something else on the machine disturbed. */
#include "toolkit/statistics.h"

#include "toolkit/support.h"

#include <math.h>
#include <stdlib.h>

/* Memory layout alone moves timings by about this factor, however often they are repeated. */
static const double smallest_difference = 1.02;
static const double half_pi = 1.57079632679489661923;

enum {
    WIDEST_INTERVAL = 1000,
    FIRST_EARLY_LOOK = 5,
    /* A long run has 16 to 32 batches of even size. */
    MOST_BATCHES_REQUIRED = 16,
    DEGREES_OF_A_LONG_RUN = 11
};

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

void sort_values(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
}

double median_of(const double *values, size_t count) {
    double *sorted = allocated(calloc(count + 1, sizeof *sorted));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] > 0)
            sorted[kept++] = values[i];
    sort_values(sorted, kept);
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
        if (student_mass(middle, degrees_of_freedom) < confidence)
            low = middle;
        else
            high = middle;
    }
    return sqrt((double)degrees_of_freedom) * tan(low);
}

double mean_of(const double *values, size_t count) {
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

static Verdict verdict_of_interval(double low, double high) {
    if (high < 1 / smallest_difference)
        return VERDICT_FASTER;
    if (low > smallest_difference)
        return VERDICT_SLOWER;
    return low > 1 / MARGIN && high < MARGIN ? VERDICT_NO_DIFFERENCE : VERDICT_INCONCLUSIVE;
}

/* Student's t with unlimited degrees of freedom. */
static double normal_quantile(double confidence) {
    double low = 0, high = 10;
    for (int step = 0; step < 16; step++) {
        double middle = (low + high) / 2;
        if (erf(middle / sqrt(2)) < confidence)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static size_t round_up_roughly(double runs) {
    runs = fmin(runs, MOST_RUNS_FORETOLD + 1);
    double step = runs > 20 ? 5 : 1;
    if (runs > 100)
        step = 50;
    return (size_t)(step * ceil(runs / step));
}

/* How narrow an interval around this logarithm of a ratio has to be for a verdict. */
static double deciding_margin(double center) {
    return fmax(fabs(center) - log(smallest_difference), log(MARGIN) - fabs(center));
}

/* Supposes that the center and the spread stay as they are. The second term makes up for the
 * spread being an estimate. */
static size_t foretell_runs(size_t pairs, double center, double error, double confidence) {
    double z = normal_quantile(confidence);
    double runs = (double)pairs * pow(z * error / deciding_margin(center), 2) + z * z / 2;
    return round_up_roughly(fmax(runs, 1.25 * (double)pairs));
}

static void find_interval(Estimate *estimate, double *logs, double confidence) {
    size_t count = estimate->pairs;
    size_t cut = count < 7 ? 0 : count / 5; /* a few pairs have none to spare */
    sort_values(logs, count);
    double center = mean_of(logs + cut, count - 2 * cut), error = trimmed_error(logs, count, cut);
    double margin = student_t(confidence, count - 2 * cut - 1) * error;
    estimate->low = fmin(exp(fmax(center - margin, -40)), estimate->ratio);
    estimate->high = fmax(exp(fmin(center + margin, 40)), estimate->ratio);
    estimate->verdict = verdict_of_interval(estimate->low, estimate->high);
    if (!is_conclusive(estimate))
        estimate->runs_needed = foretell_runs(count, center, error, confidence);
}

Estimate estimate_ratio(const double *a, const double *b, size_t count, size_t family_size) {
    Estimate estimate = {.median = {median_of(a, count), median_of(b, count)}};
    double *logs = allocated(calloc(count + 1, sizeof *logs));
    for (size_t i = 0; i < count; i++)
        if (a[i] > 0 && b[i] > 0)
            logs[estimate.pairs++] = log(b[i] / a[i]);
    if (estimate.pairs)
        estimate.ratio = estimate.median[SIDE_B] / estimate.median[SIDE_A];
    if (estimate.pairs >= 2)
        find_interval(&estimate, logs, 1 - (1 - CONFIDENCE) / (double)family_size);
    free(logs);
    return estimate;
}

/* The jackknife's standard error of log(sum of b / sum of a), which stays honest where one batch
 * outweighs the rest. Whatever noise neighbours share is added to it. */
static double error_of_batches(const double *a, const double *b, size_t count, const double *sums) {
    double *without = allocated(calloc(count + 1, sizeof *without));
    for (size_t i = 0; i < count; i++)
        without[i] = log(fmax(sums[SIDE_B] - b[i], 1) / fmax(sums[SIDE_A] - a[i], 1));
    double mean = mean_of(without, count), squares = 0, shared = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (without[i] - mean) * (without[i] - mean);
        if (i > 0)
            shared += (without[i] - mean) * (without[i - 1] - mean);
    }
    free(without);
    return sqrt((squares + 2 * fmax(shared, 0)) * (double)(count - 1) / (double)count);
}

/* By Satterthwaite's rule, a few large batches among small ones count as few. Half is then given up
 * for estimating what neighbours share. */
static size_t degrees_of_batches(const double *a, const double *b, size_t count) {
    double squares = 0, fourth_powers = 0;
    for (size_t i = 0; i < count; i++) {
        squares += pow(a[i] + b[i], 2);
        fourth_powers += pow(a[i] + b[i], 4);
    }
    return (size_t)fmax(round((squares * squares / fourth_powers - 1) / 2), 1);
}

Estimate estimate_from_batches(const double *a, const double *b, size_t count, double family_size) {
    double sums[SIDE_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        sums[SIDE_A] += a[i];
        sums[SIDE_B] += b[i];
    }
    if (sums[SIDE_A] <= 0 || sums[SIDE_B] <= 0)
        return (Estimate){.is_of_turns = true};
    Estimate estimate = {.median = {sums[SIDE_A], sums[SIDE_B]},
                         .pairs = count,
                         .ratio = sums[SIDE_B] / sums[SIDE_A],
                         .high = INFINITY,
                         .is_of_turns = true};
    /* In fewer, the lots alone would too often put the heavier turn on the same side every time. */
    double chance = (1 - CONFIDENCE) / family_size;
    double fewest = fmin(1 - log2(chance), MOST_BATCHES_REQUIRED);
    double center = log(estimate.ratio), error = error_of_batches(a, b, count, sums);
    if ((double)count >= fewest) {
        double margin = student_t(1 - chance, degrees_of_batches(a, b, count)) * error;
        estimate.low = exp(fmax(center - margin, -40));
        estimate.high = exp(fmin(center + margin, 40));
        estimate.verdict = verdict_of_interval(estimate.low, estimate.high);
    }
    if (is_conclusive(&estimate))
        return estimate;
    double for_noise =
        pow(student_t(1 - chance, DEGREES_OF_A_LONG_RUN) * error / deciding_margin(center), 2);
    estimate.runs_needed = round_up_roughly(fmax(fmax(for_noise, fewest / (double)count), 2));
    return estimate;
}

Estimate estimate_cautiously(Estimate one, Estimate other) {
    if (one.pairs < 2 || other.pairs < 2)
        return one;
    Estimate both = fabs(log(one.ratio)) <= fabs(log(other.ratio)) ? one : other;
    both.low = fmin(one.low, other.low);
    both.high = fmax(one.high, other.high);
    both.verdict = verdict_of_interval(both.low, both.high);
    bool are_apart = one.high < other.low || other.high < one.low;
    both.runs_needed = one.runs_needed > other.runs_needed ? one.runs_needed : other.runs_needed;
    if (is_conclusive(&both) || are_apart)
        both.runs_needed = 0;
    return both;
}

bool has_interval(const Estimate *estimate) {
    return estimate->pairs >= 2 &&
           (is_conclusive(estimate) || estimate->high < WIDEST_INTERVAL * estimate->low);
}

/* Looks come after 5, 7, 10, 15, 22 pairs and so on. 1/4 + 1/12 + 1/24 + ... is one half. */
size_t early_look_widening(size_t pairs) {
    size_t look = 1, due = FIRST_EARLY_LOOK;
    for (; due < pairs; look++)
        due += due / 2;
    return due == pairs ? 2 * look * (look + 1) : 0;
}

Side side_of_turn(size_t turn) {
    return (turn + 1) / 2 % 2 ? SIDE_B : SIDE_A;
}
