/* Decides from paired timings whether side B is faster than side A. */
#ifndef HONE_CLI_REPORT_STATISTICS_H
#define HONE_CLI_REPORT_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

#define CONFIDENCE 0.99

typedef enum Side {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT
} Side;

typedef enum Verdict {
    VERDICT_NO_DIFFERENCE,
    VERDICT_FASTER,
    VERDICT_SLOWER
} Verdict;

typedef struct Estimate {
    double median[SIDE_COUNT]; /* 0 for a side that was not measured */
    size_t pairs;              /* the ratio needs one, and the interval two */
    double ratio, low, high;   /* B's time over A's */
    Verdict verdict;
} Estimate;

/* a[i] and b[i] were measured one after the other; 0 means not measured. The interval is widened
 * so that all of `family_size` comparisons together hold at CONFIDENCE. */
Estimate estimate_ratio(const double *a, const double *b, size_t count, size_t family_size);

/* Which side takes this turn: A, B, B, A, and so on, so that a drift favours neither. */
Side side_of_turn(size_t turn);

/* The median of the positive values, or 0 if there is none. */
double median_of(const double *values, size_t count);

/* The t for which Student's distribution has this much of its mass between -t and t. */
double student_t(double confidence, size_t degrees_of_freedom);

/* "faster", "slower" or "no difference". */
const char *verdict_name(Verdict verdict);

/* Such as "12.3 ms", or "-" for 0. The string lasts as long as the process. */
const char *duration_text(double nanoseconds);

/* A table on standard output. */
void print_estimate_heading(const char *label);
void print_estimate(const char *label, const Estimate *estimate);

#endif
