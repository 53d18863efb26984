#include "tuning/judgement.h"

#include "tuning/choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* In percent of the GPU time: shaders below the first are left out, up to the second in all. */
    MINOR_SHARE = 2,
    NEGLECTED_SHARE = 5,
    LEAST_THOUSANDTHS = 15, /* a gain of 3% */
    FEWEST_PAIRS_TO_GIVE_UP = 4
};

static uint64_t time_of(const Subject *subject) {
    return gpu_ns_of(&subject->measures.timing);
}

uint64_t total_gpu_ns(Subject *const *subjects, size_t count) {
    uint64_t total_ns = 0;
    for (size_t i = 0; i < count; i++)
        if (!subjects[i]->measures.is_vertex)
            total_ns += time_of(subjects[i]);
    return total_ns;
}

static int compare_subjects(const void *left, const void *right) {
    const Subject *a = *(Subject *const *)left, *b = *(Subject *const *)right;
    if (time_of(a) != time_of(b))
        return time_of(a) > time_of(b) ? -1 : 1;
    return strcmp(a->measures.name, b->measures.name);
}

/* At best guards are expected to halve the time, and each has a copy of the code. */
static Fate weigh_compiling(const Subject *subject, uint64_t *budget_ns) {
    uint64_t compile_ns = compile_ns_of(&subject->measures.timing) * (1 + subject->guards->count);
    if (compile_ns > time_of(subject) / 2 * LAUNCHES_TO_REPAY)
        return FATE_COMPILES_TOO_LONG;
    if (compile_ns > *budget_ns)
        return FATE_OVER_BUDGET;
    *budget_ns -= compile_ns;
    return FATE_NOT_MEASURED;
}

void choose_trials(Subject **subjects, size_t count, uint64_t compile_budget_ns) {
    if (!count)
        return;
    qsort(subjects, count, sizeof(Subject *), compare_subjects);
    uint64_t total_ns = total_gpu_ns(subjects, count), rest_ns = total_ns;
    for (size_t i = 0; i < count; i++) {
        Subject *subject = subjects[i];
        bool is_minor = 100 * time_of(subject) <= MINOR_SHARE * total_ns &&
                        100 * rest_ns <= NEGLECTED_SHARE * total_ns;
        if (!subject->measures.is_vertex)
            rest_ns -= time_of(subject);
        free(subject->guards);
        subject->guards = choose_guards(&subject->observation);
        if (!subject->guards)
            subject->fate = FATE_NOT_STEADY;
        else if (is_minor)
            subject->fate = FATE_LITTLE_TIME;
        else
            subject->fate = weigh_compiling(subject, &compile_budget_ns);
    }
}

Fate judge_trial(const Pairs *pairs, const Timing *timing, bool is_guarded) {
    if (run_count(timing) && !is_guarded)
        return FATE_SHAPES_FLOATS;
    Gain gain = gain_of(pairs);
    if (!pair_count(pairs))
        return FATE_NOT_MEASURED;
    if (gain.is_clear && gain.thousandths <= -LEAST_THOUSANDTHS)
        return FATE_SLOWER;
    if (gain.thousandths < LEAST_THOUSANDTHS)
        return pair_count(pairs) < FEWEST_PAIRS_TO_GIVE_UP ? FATE_UNCLEAR : FATE_NO_GAIN;
    if (!gain.is_clear)
        return FATE_UNCLEAR;
    /* The launch had both sides, so its time is the mean of theirs. */
    uint64_t saved_ns = 2 * gpu_ns_of(timing) * (uint64_t)gain.thousandths / 1000;
    return saved_ns * LAUNCHES_TO_REPAY > compile_ns_of(timing) ? FATE_KEPT
                                                                : FATE_COMPILES_TOO_LONG;
}

const char *fate_text(Fate fate) {
    static const char *const texts[] = {
        [FATE_NOT_STEADY] = "not tried: no steady values",
        [FATE_LITTLE_TIME] = "not tried: it takes little time",
        [FATE_OVER_BUDGET] = "not tried: over the budget",
        [FATE_COMPILES_TOO_LONG] = "dropped: 100 launches would not repay the compiling",
        [FATE_NOT_MEASURED] = "dropped: it ran too seldom to be timed",
        [FATE_SHAPES_FLOATS] = "dropped: these values shape floats",
        [FATE_UNCLEAR] = "dropped: no clear gain",
        [FATE_NO_GAIN] = "dropped: no gain",
        [FATE_SLOWER] = "dropped: slower",
        [FATE_FAILS] = "refused: the program failed",
        [FATE_CHANGES_OUTPUT] = "refused: the output changed",
        [FATE_KEPT] = "kept"};
    return texts[fate];
}

uint32_t speed_of(const Pairs *pairs) {
    Gain gain = gain_of(pairs);
    if (!gain.is_clear || abs(gain.thousandths) < LEAST_THOUSANDTHS)
        return 0;
    return (uint32_t)(100 * (1000 + gain.thousandths) / (1000 - gain.thousandths));
}

SpeedText speed_text(const Pairs *pairs) {
    SpeedText speed = {"-"};
    unsigned hundredths = speed_of(pairs);
    if (hundredths)
        snprintf(speed.text, sizeof speed.text, "%u.%02ux", hundredths / 100, hundredths % 100);
    return speed;
}
