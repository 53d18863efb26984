#include "cli/report/series.h"

#include <stdlib.h>
#include <string.h>

static bool has_frames(const Profile *profile, size_t run) {
    for (size_t i = 0; i < profile->window_count; i++)
        if (profile->windows[i].run == run)
            return true;
    return false;
}

/* In a trial of `hone ab`: wall, creation and GPU time, and two measures of frames. */
static size_t count_joint_totals(const Profile *profile) {
    if (!profile->comparison)
        return 1;
    return profile->window_count ? 5 : 3;
}

/* With nothing to compare them with, a profile's processes are the parts of one run. */
Pairing pair_runs(const Profile *profile, size_t widening) {
    size_t launches = flag_member(profile->comparison, "later_launches") ? 2 : 1;
    Pairing pairing = {.profile = profile,
                       .position = keep(calloc(profile->run_count + 1, sizeof(size_t))),
                       .length = 1,
                       .widening = widening * launches,
                       .total_count = count_joint_totals(profile)};
    size_t *runs = pairing.runs;
    for (size_t i = 0; i < profile->run_count; i++) {
        const Run *run = &profile->runs[i];
        bool counts = run->record || run->pipeline_count || has_frames(profile, i);
        pairing.position[i] = counts ? runs[run->side]++ : TABLE_ABSENT;
    }
    pairing.compared = runs[SIDE_A] && runs[SIDE_B];
    pairing.subject = runs[SIDE_A] && !runs[SIDE_B] ? SIDE_A : SIDE_B;
    if (pairing.compared)
        pairing.length = runs[SIDE_A] > runs[SIDE_B] ? runs[SIDE_A] : runs[SIDE_B];
    else
        memset(pairing.position, 0, profile->run_count * sizeof(size_t));
    return pairing;
}

Series series_create(const Pairing *pairing) {
    double *values = allocated(calloc(SIDE_COUNT * pairing->length + 1, sizeof *values));
    return (Series){pairing, {values, values + pairing->length}};
}

static double *place_of(const Series *series, size_t run) {
    size_t position = series->pairing->position[run];
    if (position == TABLE_ABSENT)
        return NULL;
    return &series->values[series->pairing->profile->runs[run].side][position];
}

void series_add(Series *series, size_t run, double value) {
    double *place = place_of(series, run);
    if (place)
        *place += value;
}

double series_value(const Series *series, size_t run) {
    const double *place = place_of(series, run);
    return place ? *place : 0;
}

double series_median(const Series *series, Side side) {
    return median_of(series->values[side], series->pairing->length);
}

void series_free(Series *series) {
    free(series->values[SIDE_A]);
}

Estimate series_estimate(Series *series, size_t family_size) {
    Estimate estimate =
        estimate_ratio(series->values[SIDE_A], series->values[SIDE_B], series->pairing->length,
                       family_size * series->pairing->widening);
    series_free(series);
    return estimate;
}

double series_subject_median(Series *series) {
    double median = series_median(series, series->pairing->subject);
    series_free(series);
    return median;
}
