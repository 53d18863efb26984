/* The shaders that ran under `hone tune`, gathered from the records of all devices. */
#ifndef HONE_CLI_TUNE_SHADERS_H
#define HONE_CLI_TUNE_SHADERS_H

#include "cli/base/table.h"
#include "tuning/judgement.h"

typedef struct TunedShader {
    Subject subject; /* with the timing of the run that observed, and the pairs of all runs */
    const char *device;
    const char **programs; /* that ran it */
    size_t program_count;

    Measures latest;     /* of the last run */
    Timing trial_timing; /* of the run that compiled its guards */
    bool takes_no_turns; /* so its pairs come from separate runs */
    bool is_closed;      /* the measuring ended before it was decided */
} TunedShader;

typedef struct Shaders {
    Subject **subjects; /* each begins a TunedShader */
    size_t count;
    Table places;         /* by device and name */
    const char *obstacle; /* to observing; or NULL */
} Shaders;

static inline TunedShader *shader_at(const Shaders *shaders, size_t index) {
    return (TunedShader *)shaders->subjects[index];
}

/* Whether it may yet be kept. */
static inline bool is_in_play(const TunedShader *shader) {
    Fate fate = shader->subject.fate;
    return fate == FATE_KEPT || (is_undecided(fate) && !shader->is_closed);
}

/* Reads the first run's folder, chooses the trials, and sorts the shaders by GPU time. */
void plan_trials(Shaders *shaders, const char *folder, uint64_t compile_budget_ns);

/* Sets each shader's `latest` from a later run's folder. */
void read_latest(Shaders *shaders, const char *folder);

size_t count_shaders(const Shaders *shaders, bool (*counts)(Fate fate));

#endif
