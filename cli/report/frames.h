/* What the frames were like. A run is judged by its window with the most frames. */
#ifndef HONE_CLI_REPORT_FRAMES_H
#define HONE_CLI_REPORT_FRAMES_H

#include "cli/report/series.h"

enum {
    PLOT_STEPS = 500
};

/* One run over time, from the start of its first process. */
typedef struct Plot {
    double longest_frame_ns[PLOT_STEPS]; /* of those that were under way in each step */
    double creation_ns[PLOT_STEPS];      /* of the pipelines that were begun in it */
} Plot;

typedef struct Frames {
    bool were_shown;
    Estimate median, worst;                        /* the second is the mean of the slowest 1% */
    double count[SIDE_COUNT], hitches[SIDE_COUNT]; /* in a typical run */
    double hitch_ns;                               /* a longer frame is one */
    double step_ns;
    Plot plots[SIDE_COUNT]; /* of each side's middle run, by its worst frames */
} Frames;

Frames analyze_frames(const Pairing *pairing);

/* How many frames each run showed. */
Series count_frames(const Pairing *pairing);

#endif
