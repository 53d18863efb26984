#include "cli/tune/outcome.h"

#include "toolkit/figures.h"
#include "toolkit/support.h"
#include "tuning/verdict.h"

#include <stdio.h>

/* What a first execution takes beyond a later one is compile time too. */
typedef struct Cost {
    uint64_t each_ns;
    double executions, compile_ns;
} Cost;

static Cost cost_of(const StudyTimes *times) {
    uint64_t each_ns = times->later_count   ? times->later_ns / times->later_count
                       : times->first_count ? times->first_ns / times->first_count
                                            : 0;
    uint64_t usual_ns = each_ns * times->first_count;
    uint64_t late_ns = times->first_ns > usual_ns ? times->first_ns - usual_ns : 0;
    return (Cost){each_ns, (double)(times->first_count + times->later_count),
                  (double)(times->creation_ns + late_ns)};
}

static Outcome outcome_of_arm(const Subject *subject, size_t arm, size_t round_count) {
    uint64_t each_ns[SIDE_COUNT][MAX_RUNS];
    double compile_ns[SIDE_COUNT][MAX_RUNS], executions[MAX_RUNS];
    unsigned count = 0;
    for (size_t round = 0; round < round_count; round++) {
        Cost untuned = cost_of(&subject->rounds[round][0]);
        Cost tuned = cost_of(&subject->rounds[round][arm]);
        each_ns[SIDE_A][count] = untuned.each_ns;
        each_ns[SIDE_B][count] = tuned.each_ns;
        compile_ns[SIDE_A][count] = untuned.compile_ns;
        compile_ns[SIDE_B][count] = tuned.compile_ns;
        executions[count] = untuned.executions;
        count += untuned.each_ns && tuned.each_ns;
    }
    Judgement judgement = judge_times(each_ns[SIDE_A], each_ns[SIDE_B], count, ODDS_1_IN_200);
    Outcome outcome = {FATE_KEPT, &subject->candidates[arm - 1], (double)judgement.original,
                       (double)judgement.variant,
                       median_of(compile_ns[SIDE_B], count) - median_of(compile_ns[SIDE_A], count)};
    double saved_ns = (outcome.untuned_ns - outcome.tuned_ns) * median_of(executions, count);
    if (outcome.candidate->is_refused)
        outcome.fate = FATE_CHANGES_OUTPUT;
    else if (!count)
        outcome.fate = FATE_NOT_MEASURED;
    else if (!judgement.is_faster)
        outcome.fate = judgement.is_promising ? FATE_UNCLEAR : FATE_NO_GAIN;
    else if (saved_ns <= outcome.added_compile_ns)
        outcome.fate = FATE_COMPILES_TOO_LONG;
    return outcome;
}

Outcome outcome_of_subject(const Subject *subject, size_t round_count) {
    Outcome best = {0};
    for (size_t arm = 1; arm <= subject->candidate_count; arm++) {
        Outcome outcome = outcome_of_arm(subject, arm, round_count);
        if (arm == 1 || outcome.fate > best.fate ||
            (outcome.fate == best.fate && outcome.tuned_ns < best.tuned_ns))
            best = outcome;
    }
    return best;
}

void print_outcomes(const Subjects *subjects, size_t round_count) {
    static const char *const fates[] = {[FATE_NOT_MEASURED] = "dropped: it could not be timed",
                                        [FATE_CHANGES_OUTPUT] = "refused: the output changed",
                                        [FATE_NO_GAIN] = "dropped: no gain",
                                        [FATE_UNCLEAR] = "dropped: no clear gain",
                                        [FATE_COMPILES_TOO_LONG] =
                                            "dropped: a run does not repay the compile time",
                                        [FATE_KEPT] = "kept"};
    printf("%-25s %10s %10s %8s %11s\n", "Shader", "Untuned", "Tuned", "Speed", "Compiling");
    for (size_t i = 0; i < subjects->count; i++) {
        const Subject *subject = &subjects->items[i];
        if (!subject->candidate_count)
            continue;
        Outcome it = outcome_of_subject(subject, round_count);
        double added_ns = it.added_compile_ns;
        printf("%-25s %10s %10s %8s %11s  %s\n", printable(subject->shader),
               duration_text(it.untuned_ns), duration_text(it.tuned_ns),
               it.tuned_ns > 0 ? text("%.2fx", it.untuned_ns / it.tuned_ns) : "-",
               text("%s%s",
                    added_ns > 0   ? "+"
                    : added_ns < 0 ? "-"
                                   : "",
                    duration_text(added_ns < 0 ? -added_ns : added_ns)),
               fates[it.fate]);
    }
}
