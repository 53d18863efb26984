/* Lines up a profile's runs in pairs, and gathers one measure's value in each. */
#ifndef HONE_CLI_REPORT_SERIES_H
#define HONE_CLI_REPORT_SERIES_H

#include "cli/report/profile.h"

typedef struct Pairing {
    const Profile *profile;
    size_t runs[SIDE_COUNT];
    bool compared;    /* both sides have runs */
    Side subject;     /* B, unless only A was measured */
    size_t *position; /* of each run in its side's series, or TABLE_ABSENT to leave it out */
    size_t length;
    size_t widening;    /* of every interval, for stopping early and for two kinds of launch */
    size_t total_count; /* whose intervals must hold together, as any can make the conclusion */
} Pairing;

Pairing pair_runs(const Profile *profile, size_t widening);

typedef struct Series {
    const Pairing *pairing;
    double *values[SIDE_COUNT];
} Series;

Series series_create(const Pairing *pairing);
void series_add(Series *series, size_t run, double value);
double series_value(const Series *series, size_t run);
double series_median(const Series *series, Side side);
void series_free(Series *series);

/* Both free the series. */
Estimate series_estimate(Series *series, size_t family_size);
double series_subject_median(Series *series);

#endif
