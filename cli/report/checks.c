#include "cli/report/checks.h"

static void note(Checks *checks, const char *warning) {
    checks->warnings[checks->warning_count++] = warning;
}

static void reject(Checks *checks, const char *warning) {
    note(checks, warning);
    checks->failed = true;
}

/* Also gives a run from each side: two that disagree, if there are such. */
static Agreement agreement_on(const Profile *profile, const char *member,
                              const cJSON *examples[SIDE_COUNT]) {
    Agreement agreement = AGREEMENT_UNKNOWN;
    examples[SIDE_A] = examples[SIDE_B] = NULL;
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < profile->run_count; i++) {
            const Run *run = &profile->runs[i];
            const cJSON *value = cJSON_GetObjectItem(run->record, member);
            if (run->side != side || !value || (side == SIDE_B && !examples[SIDE_A]))
                continue;
            if (examples[SIDE_A] &&
                !cJSON_Compare(value, cJSON_GetObjectItem(examples[SIDE_A], member), true)) {
                examples[SIDE_B] = run->record;
                return side == SIDE_A ? AGREEMENT_VARIES : AGREEMENT_DIFFERENT;
            }
            examples[side] = run->record;
            agreement = side == SIDE_B ? AGREEMENT_SAME : AGREEMENT_UNKNOWN;
        }
    }
    return agreement;
}

static void check_exit_status(Checks *checks, const Profile *profile) {
    const cJSON *runs[SIDE_COUNT];
    checks->exit_status = agreement_on(profile, "status", runs);
    double a = number_member(runs[SIDE_A], "status"), b = number_member(runs[SIDE_B], "status");
    if (checks->exit_status == AGREEMENT_DIFFERENT)
        reject(checks, text("The exit status differs: %.0f without Hone and %.0f with it. "
                            "`hone bisect` finds the shader.",
                            a, b));
    else if (checks->exit_status == AGREEMENT_VARIES)
        reject(checks, text("The exit status varies even without Hone: %.0f, %.0f.", a, b));
    else if (a > 0)
        reject(checks, text("The program failed on both sides, with exit status %.0f.", a));
}

static void check_output(Checks *checks, const Profile *profile) {
    const cJSON *runs[SIDE_COUNT];
    checks->output = agreement_on(profile, "output", runs);
    if (checks->output == AGREEMENT_DIFFERENT)
        reject(checks, "The output differs between the runs without Hone and with it.");
    else if (checks->output == AGREEMENT_VARIES)
        note(checks, "The output varies even without Hone, so it was not compared.");
}

static void check_layer(Checks *checks, const Profile *profile) {
    size_t with_layer = 0;
    for (size_t i = 0; i < profile->run_count; i++) {
        with_layer += profile->runs[i].layer_ran;
        checks->stopped |= cJSON_IsTrue(cJSON_GetObjectItem(profile->runs[i].record, "stopped"));
    }
    checks->layer_ran = with_layer > 0;
    if (!checks->layer_ran)
        reject(checks, "The layer never ran: the program made no Vulkan instance, is in skip_apps, "
                       "or could not load the layer. Try `hone doctor`.");
    else if (with_layer < profile->run_count)
        reject(checks,
               text("The layer ran in only %zu of %zu runs.", with_layer, profile->run_count));
    else if (!profile->row_count)
        note(checks, "The layer ran, but the program created no pipeline.");
}

Checks check_runs(const Profile *profile) {
    Checks checks = {0};
    check_layer(&checks, profile);
    check_exit_status(&checks, profile);
    check_output(&checks, profile);
    if (checks.stopped)
        note(&checks, "Runs that were stopped at the time limit have no wall time or output.");
    size_t lines = profile->damaged_lines;
    if (lines)
        note(&checks, text("Skipped %zu damaged line%s of the profile.", lines, plural(lines)));
    return checks;
}
