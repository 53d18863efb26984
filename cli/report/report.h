/* What a profile shows: side A against side B, or the costs of the one side that it has. */
#ifndef HONE_CLI_REPORT_REPORT_H
#define HONE_CLI_REPORT_REPORT_H

#include "cli/report/checks.h"
#include "cli/report/frames.h"
#include "cli/report/rows.h"

typedef enum MeasureId {
    MEASURE_FRAME,
    MEASURE_WORST_FRAMES,
    MEASURE_WALL,
    MEASURE_CREATION,
    MEASURE_GPU,
    MEASURE_COUNT
} MeasureId;

typedef struct Measure {
    const char *key, *label;
    Estimate estimate;
} Measure;

/* Points into its profile, and into memory that lasts as long as the process. */
typedef struct Report {
    const Profile *profile;
    const char *title;
    size_t runs[SIDE_COUNT];
    bool compared; /* both sides have runs, or took turns in one */
    bool is_of_one_run;
    Side subject; /* B, unless only A was measured */
    Measure measures[MEASURE_COUNT];
    MeasureId lead; /* the one that matters most in this run, which comes first */
    Frames frames;
    double hone_ns;
    ReportRow *rows; /* the costliest first */
    size_t row_count;
    const char *skip_shaders; /* the setting's value that avoids what got slower, or NULL */
    const char *notes[8];     /* on how to read the figures */
    size_t note_count;
    Checks checks;
    const struct Report *later; /* if set, the figures above are those of first launches */
} Report;

Report report_create(const Profile *profile);

/* The measures as a report shows them: the lead at place 0, and then the others in their order. */
const Measure *measure_at(const Report *report, size_t place);

/* Whether a trial that has these runs so far can stop, with its answer. */
bool report_is_clear(const Profile *profile);

#endif
