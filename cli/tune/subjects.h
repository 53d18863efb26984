/* The shaders that `hone tune` studies, with what the layer has found out about each. */
#ifndef HONE_CLI_TUNE_SUBJECTS_H
#define HONE_CLI_TUNE_SUBJECTS_H

#include "cli/base/table.h"
#include "tuning/findings.h"

enum {
    MAX_CANDIDATES = 2,        /* integers alone; and at level fast, floats too */
    ARMS = 1 + MAX_CANDIDATES, /* arm 0 is untuned, and arm i has candidate i - 1 */
    MAX_RUNS = 200
};

/* Values that a shader read together, in the order of its survey. */
typedef struct Sample {
    uint64_t invocations;
    uint32_t values[HONE_MAX_UNIFORM_WORDS];
} Sample;

typedef struct Candidate {
    Guards guards;
    bool is_refused; /* it changed the output */
} Candidate;

typedef struct Subject {
    const char *program, *device, *shader;
    HoneSurvey survey;
    Sample *samples;
    size_t sample_count;

    Candidate *candidates;
    size_t candidate_count;
    StudyTimes (*rounds)[ARMS]; /* zeros where it did not run as the arm meant */
} Subject;

typedef struct Subjects {
    Subject *items;
    size_t count;
    Table places; /* by program, device and shader */
    size_t device_count;
    const char *obstacle; /* to observing; or NULL */
} Subjects;

/* Each reads what the devices of one run left in a folder. */
void read_observations(Subjects *subjects, const char *folder);
void read_times(Subjects *subjects, const char *folder, size_t round, size_t arm);

/* NULL if the subject has none in this arm, or it was refused. */
Candidate *candidate_in_arm(const Subject *subject, size_t arm);

#endif
