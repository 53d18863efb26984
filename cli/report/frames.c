#include "cli/report/frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Twice a very short frame is still not felt. */
static const double least_hitch_ns = 10e6;

/* For each run, from malloc. Of the processes that make up one run, only one gets a window. */
static const Window **main_windows(const Pairing *pairing) {
    const Profile *profile = pairing->profile;
    const Window **windows = allocated(calloc(profile->run_count + 1, sizeof(const Window *)));
    const Window *longest = NULL;
    for (size_t i = 0; i < profile->window_count; i++) {
        const Window *window = &profile->windows[i];
        const Window **best = pairing->compared ? &windows[window->run] : &longest;
        if (window->frame_count > (*best ? (*best)->frame_count : 0))
            *best = window;
    }
    if (longest)
        windows[longest->run] = longest;
    return windows;
}

Series count_frames(const Pairing *pairing) {
    const Window **windows = main_windows(pairing);
    Series counts = series_create(pairing);
    for (size_t run = 0; run < pairing->profile->run_count; run++)
        if (windows[run])
            series_add(&counts, run, (double)windows[run]->frame_count);
    free(windows);
    return counts;
}

static double worst_of(const Window *window) {
    size_t count = window->frame_count, worst = (count + 99) / 100;
    double *sorted =
        memcpy(allocated(malloc(count * sizeof *sorted)), window->frame_ns, count * sizeof *sorted);
    sort_values(sorted, count);
    double mean = mean_of(sorted + count - worst, worst);
    free(sorted);
    return mean;
}

/* Each count is kept one higher, since a series takes 0 for not measured. */
static void count_hitches(const Pairing *pairing, const Window **windows, Frames *frames) {
    double usual_ns = fmax(frames->median.median[SIDE_A], frames->median.median[SIDE_B]);
    frames->hitch_ns = usual_ns + fmax(usual_ns, least_hitch_ns);
    Series hitches = series_create(pairing);
    for (size_t run = 0; run < pairing->profile->run_count; run++) {
        if (!windows[run])
            continue;
        series_add(&hitches, run, 1);
        for (size_t i = 0; i < windows[run]->frame_count; i++)
            series_add(&hitches, run, windows[run]->frame_ns[i] > frames->hitch_ns);
    }
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        frames->hitches[side] = fmax(series_median(&hitches, side) - 1, 0);
    series_free(&hitches);
}

static double origin_of(const Profile *profile, const Window *window) {
    double start_ns = profile->runs[window->run].start_ns;
    return start_ns > 0 ? fmin(start_ns, window->start_ns) : window->start_ns;
}

static double length_of(const Profile *profile, const Window *window) {
    return window->start_ns - origin_of(profile, window) +
           mean_of(window->frame_ns, window->frame_count) * (double)window->frame_count;
}

static size_t step_at(double time_ns, double step_ns) {
    return (size_t)fmin(fmax(time_ns / step_ns, 0), PLOT_STEPS - 1);
}

static void draw_plot(const Profile *profile, const Window *window, double step_ns, Plot *plot) {
    double origin_ns = origin_of(profile, window), time_ns = window->start_ns - origin_ns;
    for (size_t i = 0; i < window->frame_count; i++) {
        size_t step = step_at(time_ns, step_ns);
        time_ns += window->frame_ns[i];
        for (; step <= step_at(time_ns, step_ns); step++)
            plot->longest_frame_ns[step] = fmax(plot->longest_frame_ns[step], window->frame_ns[i]);
    }
    const Run *run = &profile->runs[window->run];
    for (size_t i = 0; i < run->pipeline_count; i++) {
        const Creation *creation = &run->creations[i];
        double begin_ns = creation->end_ns - creation->length_ns - origin_ns;
        if (creation->end_ns > 0 && begin_ns <= step_ns * PLOT_STEPS)
            plot->creation_ns[step_at(begin_ns, step_ns)] += creation->length_ns;
    }
}

static const Window *middle_window(const Window **windows, const Series *worst, Side side) {
    const Profile *profile = worst->pairing->profile;
    const Window *middle = NULL;
    double least_distance = INFINITY, median = series_median(worst, side);
    for (size_t run = 0; run < profile->run_count; run++) {
        double distance = fabs(series_value(worst, run) - median);
        if (windows[run] && profile->runs[run].side == side && distance < least_distance) {
            least_distance = distance;
            middle = windows[run];
        }
    }
    return middle;
}

static void draw_plots(const Window **windows, const Series *worst, Frames *frames) {
    const Profile *profile = worst->pairing->profile;
    const Window *shown[] = {middle_window(windows, worst, SIDE_A),
                             middle_window(windows, worst, SIDE_B)};
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        if (shown[side])
            frames->step_ns =
                fmax(frames->step_ns, ceil(length_of(profile, shown[side]) / PLOT_STEPS));
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        if (shown[side])
            draw_plot(profile, shown[side], frames->step_ns, &frames->plots[side]);
}

Frames analyze_frames(const Pairing *pairing) {
    Frames frames = {0};
    const Window **windows = main_windows(pairing);
    Series median = series_create(pairing), worst = series_create(pairing);
    for (size_t run = 0; run < pairing->profile->run_count; run++) {
        if (!windows[run])
            continue;
        frames.were_shown = true;
        series_add(&median, run, median_of(windows[run]->frame_ns, windows[run]->frame_count));
        series_add(&worst, run, worst_of(windows[run]));
    }
    draw_plots(windows, &worst, &frames);
    frames.median = series_estimate(&median, pairing->total_count);
    frames.worst = series_estimate(&worst, pairing->total_count);
    count_hitches(pairing, windows, &frames);
    Series counts = count_frames(pairing);
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        frames.count[side] = series_median(&counts, side);
    series_free(&counts);
    free(windows);
    return frames;
}
