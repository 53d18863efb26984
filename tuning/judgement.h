/* Which shaders get a trial, and which are kept after it. */
#ifndef HONE_TUNING_JUDGEMENT_H
#define HONE_TUNING_JUDGEMENT_H

#include "tuning/subject.h"

enum {
    /* The driver keeps what it has compiled, so a gain has this many launches to repay that. */
    LAUNCHES_TO_REPAY = 100
};

uint64_t total_gpu_ns(Subject *const *subjects, size_t count);

/* Sorts observed subjects by their GPU time, the most first, and gives each its guards and a fate.
 * Those on trial are expected to compile within the budget. */
void choose_trials(Subject **subjects, size_t count, uint64_t compile_budget_ns);

/* The fate of a shader on trial. `timing` is of one launch, with the guarded code's compiling. The
 * optimizer adds no guard if the level forbids all its values. */
Fate judge_trial(const Pairs *pairs, const Timing *timing, bool is_guarded);

/* Whether more pairs could change it. */
static inline bool is_undecided(Fate fate) {
    return fate == FATE_NOT_MEASURED || fate == FATE_UNCLEAR;
}

/* Such as "kept", or "dropped: no gain". */
const char *fate_text(Fate fate);

/* How many times as fast the guards make it, in hundredths; 0 if the difference could be noise. */
uint32_t speed_of(const Pairs *pairs);

typedef struct SpeedText {
    char text[16];
} SpeedText;

/* Such as "1.50x", or "-". */
SpeedText speed_text(const Pairs *pairs);

#endif
