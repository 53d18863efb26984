#include "cli/report/gpu_time.h"

#include "cli/report/frames.h"

#include <math.h>

static void add_row(const Row *row, Series *times, Series *counts) {
    for (size_t i = 0; i < row->cost_count; i++) {
        if (times)
            series_add(times, row->costs[i].run, row->costs[i].gpu_ns);
        if (counts)
            series_add(counts, row->costs[i].run, row->costs[i].gpu_count);
    }
}

static double typical_of(const Series *amounts) {
    double without = series_median(amounts, SIDE_A);
    return without > 0 ? without : series_median(amounts, SIDE_B);
}

Progress measure_progress(const Pairing *pairing) {
    const Profile *profile = pairing->profile;
    Progress progress = {.amounts = count_frames(pairing)};
    bool all_have_frames = true;
    for (size_t run = 0; run < profile->run_count; run++) {
        all_have_frames &=
            pairing->position[run] == TABLE_ABSENT || series_value(&progress.amounts, run) > 0;
        progress.was_cut_short |= flag_member(profile->runs[run].record, "stopped");
    }
    if (!all_have_frames) {
        series_free(&progress.amounts);
        progress.amounts = series_create(pairing);
        for (size_t i = 0; i < profile->row_count; i++)
            add_row(&profile->rows[i], NULL, &progress.amounts);
    }
    progress.typical = typical_of(&progress.amounts);
    double with = series_median(&progress.amounts, SIDE_B);
    progress.is_unequal = with > 0 && fabs(log(with / progress.typical)) > log(MARGIN);
    return progress;
}

/* As if every run had done the typical amount. NULL leaves the times as they are. */
static Estimate estimate_scaled(const Series *times, const Series *amounts, double typical,
                                size_t family_size) {
    Series scaled = series_create(times->pairing);
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < times->pairing->length; i++) {
            double amount = amounts ? amounts->values[side][i] : 0;
            scaled.values[side][i] = times->values[side][i] * (amount > 0 ? typical / amount : 1);
        }
    }
    return series_estimate(&scaled, family_size);
}

/* Frees the times. */
static Estimate read_both_ways(const Progress *progress, Series *times, const Series *amounts,
                               double typical, size_t family_size) {
    const Series *whole_runs = progress->was_cut_short ? &progress->amounts : NULL;
    Estimate as_it_is = estimate_scaled(times, whole_runs, progress->typical, family_size);
    Estimate for_equal_work = estimate_scaled(times, amounts, typical, family_size);
    series_free(times);
    return estimate_cautiously(as_it_is, for_equal_work);
}

Estimate total_gpu_time(const Progress *progress) {
    const Pairing *pairing = progress->amounts.pairing;
    Series times = series_create(pairing);
    for (size_t i = 0; i < pairing->profile->row_count; i++)
        add_row(&pairing->profile->rows[i], &times, NULL);
    return read_both_ways(progress, &times, &progress->amounts, progress->typical,
                          pairing->total_count);
}

Estimate gpu_time_of_row(const Progress *progress, const Row *row, size_t family_size,
                         double *count) {
    const Pairing *pairing = progress->amounts.pairing;
    Series times = series_create(pairing), counts = series_create(pairing);
    add_row(row, &times, &counts);
    *count = typical_of(&counts);
    Estimate estimate = read_both_ways(progress, &times, &counts, *count, family_size);
    series_free(&counts);
    return estimate;
}
