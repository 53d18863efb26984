/* Decides from paired timings whether side B is faster than side A. */
#ifndef HONE_TOOLKIT_STATISTICS_H
#define HONE_TOOLKIT_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

#define CONFIDENCE 0.99

/* "No difference" means that this factor is ruled out, either way. */
#define MARGIN 1.05

/* A larger `runs_needed` means only "more than this". */
enum {
    MOST_RUNS_FORETOLD = 1000
};

typedef enum Side {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT
} Side;

typedef enum Verdict {
    VERDICT_INCONCLUSIVE,
    VERDICT_NO_DIFFERENCE,
    VERDICT_FASTER,
    VERDICT_SLOWER
} Verdict;

typedef struct Estimate {
    double median[SIDE_COUNT]; /* 0 for a side that was not measured */
    size_t pairs;              /* the ratio needs one, and the interval two */
    double ratio, low, high;   /* B's median over A's, and the interval around it */
    Verdict verdict;
    size_t runs_needed; /* for a conclusion, if there is none; 0 if there is no telling */
    bool is_of_turns;   /* in one run, which would have to be `runs_needed` times as long */
} Estimate;

static inline bool is_conclusive(const Estimate *estimate) {
    return estimate->verdict != VERDICT_INCONCLUSIVE;
}

static inline bool shows_change(const Estimate *estimate) {
    return estimate->verdict == VERDICT_FASTER || estimate->verdict == VERDICT_SLOWER;
}

/* a[i] and b[i] were measured one after the other; 0 means not measured. The interval is widened
 * so that all of `family_size` comparisons together hold at CONFIDENCE. */
Estimate estimate_ratio(const double *a, const double *b, size_t count, size_t family_size);

/* a[i] and b[i] are what the same work took on each side, in batches of turns that follow each
 * other and may differ in size. The ratio is that of the sums, which are given as the medians. */
Estimate estimate_from_batches(const double *a, const double *b, size_t count, double family_size);

/* For a measure that can be read in two ways: the reading that shows less of a change, with an
 * interval that covers both. */
Estimate estimate_cautiously(Estimate one, Estimate other);

/* False if there is none, or it is too wide to say anything. */
bool has_interval(const Estimate *estimate);

/* A trial that may stop early has several chances to be wrong, so each look at its results gets a
 * part of the error rate, and the parts add up to less than the whole. These are the divisors, by
 * which to multiply `family_size`. The function gives 0 where no early look is due. */
enum {
    LAST_LOOK_WIDENING = 2
};
size_t early_look_widening(size_t pairs);

/* Which side takes this turn: A, B, B, A, and so on, so that a drift favours neither. */
Side side_of_turn(size_t turn);

void sort_values(double *values, size_t count);
double mean_of(const double *values, size_t count);

/* The median of the positive values, or 0 if there is none. */
double median_of(const double *values, size_t count);

/* The t for which Student's distribution has this much of its mass between -t and t. */
double student_t(double confidence, size_t degrees_of_freedom);

#endif
