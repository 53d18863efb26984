/* What the times say of a shader's candidates. */
#ifndef HONE_CLI_TUNE_OUTCOME_H
#define HONE_CLI_TUNE_OUTCOME_H

#include "cli/tune/subjects.h"

/* From worst to best. */
typedef enum Fate {
    FATE_NOT_MEASURED,
    FATE_CHANGES_OUTPUT,
    FATE_NO_GAIN,
    FATE_UNCLEAR,
    FATE_COMPILES_TOO_LONG,
    FATE_KEPT
} Fate;

typedef struct Outcome {
    Fate fate;
    const Candidate *candidate;
    double untuned_ns, tuned_ns; /* of a dispatch, or of a render pass that has the shader */
    double added_compile_ns;
} Outcome;

/* That of its best candidate, after this many rounds. */
Outcome outcome_of_subject(const Subject *subject, size_t round_count);

/* A table on standard output, of the subjects that have candidates. */
void print_outcomes(const Subjects *subjects, size_t round_count);

#endif
