#include "cli/report/checks.h"

#include "cli/report/turns.h"

#include <stdlib.h>
#include <string.h>

static void note(Checks *checks, const char *warning) {
    checks->warnings[checks->warning_count++] = warning;
}

static void reject(Checks *checks, const char *warning) {
    note(checks, warning);
    if (!checks->failure)
        checks->failure = warning;
}

/* What the runs and the rechecks say about one member of their records. */
typedef struct Tally {
    Agreement agreement;
    const cJSON *examples[SIDE_COUNT]; /* two that disagree, if there are such */
    size_t runs[SIDE_COUNT], odd_runs; /* the latter are side B's that are unlike side A's */
} Tally;

static void add_to_tally(Tally *tally, const cJSON *record, const char *member, Side side) {
    const cJSON *value = cJSON_GetObjectItem(record, member), *usual = tally->examples[SIDE_A];
    if (!value || side_named_in(record) != side || tally->agreement == AGREEMENT_VARIES ||
        (side == SIDE_B && !usual))
        return;
    tally->runs[side]++;
    if (usual && !cJSON_Compare(value, cJSON_GetObjectItem(usual, member), true)) {
        tally->examples[SIDE_B] = record;
        tally->agreement = side == SIDE_A ? AGREEMENT_VARIES : AGREEMENT_DIFFERENT;
        tally->odd_runs += side == SIDE_B;
    } else if (!tally->odd_runs) {
        tally->examples[side] = record;
        tally->agreement = side == SIDE_B ? AGREEMENT_SAME : AGREEMENT_UNKNOWN;
    }
}

static Tally tally_of(const Profile *profile, const char *member) {
    Tally tally = {0};
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < profile->run_count; i++)
            add_to_tally(&tally, profile->runs[i].record, member, side);
        for (size_t i = 0; i < profile->recheck_count; i++)
            add_to_tally(&tally, profile->rechecks[i], member, side);
    }
    return tally;
}

/* Fisher's exact test: if the side made no difference, how often would all the odd runs be B's?
 * Five runs of each side are the fewest that can pass. */
static bool may_be_chance(const Tally *tally) {
    double chance = 1;
    for (size_t i = 0; i < tally->odd_runs; i++)
        chance *= (double)(tally->runs[SIDE_B] - i) /
                  (double)(tally->runs[SIDE_A] + tally->runs[SIDE_B] - i);
    return tally->odd_runs && chance > (1 - CONFIDENCE) / 2;
}

static const char *doubt_about(const Tally *tally) {
    return text("in %zu of %zu runs with Hone, and in none of %zu without it, which may be chance",
                tally->odd_runs, tally->runs[SIDE_B], tally->runs[SIDE_A]);
}

bool needs_recheck(const Profile *profile) {
    Tally status = tally_of(profile, "status"), output = tally_of(profile, "output");
    return may_be_chance(&status) || may_be_chance(&output) ||
           (profile->later && needs_recheck(profile->later));
}

static void check_exit_status(Checks *checks, const Profile *profile) {
    Tally tally = tally_of(profile, "status");
    const cJSON *const *runs = tally.examples;
    checks->exit_status = tally.agreement;
    double a = number_member(runs[SIDE_A], "status"), b = number_member(runs[SIDE_B], "status");
    if (may_be_chance(&tally) && tally.odd_runs < tally.runs[SIDE_B])
        reject(checks, text("The exit status was %.0f %s.", b, doubt_about(&tally)));
    else if (checks->exit_status == AGREEMENT_DIFFERENT)
        reject(checks, text("The exit status differs: %.0f without Hone and %.0f with it. "
                            "`hone bisect` finds the shader.",
                            a, b));
    else if (checks->exit_status == AGREEMENT_VARIES)
        reject(checks, text("The exit status varies even without Hone: %.0f, %.0f.", a, b));
    else if (a > 0)
        reject(checks, text("The program failed %s, with exit status %.0f.",
                            runs[SIDE_B] ? "on both sides" : "even without Hone", a));
}

static void check_output(Checks *checks, const Profile *profile) {
    Tally tally = tally_of(profile, "output");
    const cJSON *const *runs = tally.examples;
    checks->output = may_be_chance(&tally) ? AGREEMENT_UNKNOWN : tally.agreement;
    if (may_be_chance(&tally))
        note(checks, text("The output was unusual %s.", doubt_about(&tally)));
    else if (checks->output == AGREEMENT_DIFFERENT)
        reject(checks, "The output differs between the runs without Hone and with it.");
    else if (checks->output == AGREEMENT_VARIES)
        note(checks, "The output varies even without Hone, so it was not compared.");
    const char *stale = string_member(runs[SIDE_B], "stale");
    if (!stale && runs[SIDE_B])
        stale = string_member(runs[SIDE_A], "stale");
    if (stale && checks->output == AGREEMENT_SAME) {
        checks->output = AGREEMENT_UNKNOWN;
        note(checks, text("No run wrote %s, so it was not compared.", printable(stale)));
    } else if (stale) {
        note(checks, text("Not every run wrote %s.", printable(stale)));
    }
}

static int by_frame_then_side(const void *a, const void *b) {
    const Picture *left = a, *right = b;
    if (left->frame != right->frame)
        return left->frame < right->frame ? -1 : 1;
    if (left->window != right->window)
        return left->window < right->window ? -1 : 1;
    return (int)left->side - (int)right->side;
}

/* These are of one frame, with side A's first. */
static void compare_frame(Pictures *pictures, const Picture *first, const Picture *end) {
    size_t count[SIDE_COUNT] = {0}, alike[SIDE_COUNT] = {0};
    for (const Picture *picture = first; picture < end; picture++) {
        count[picture->side]++;
        alike[picture->side] += picture->hash == first->hash;
    }
    if (!count[SIDE_A] || !count[SIDE_B])
        return;
    if (alike[SIDE_A] < count[SIDE_A] || (alike[SIDE_B] && alike[SIDE_B] < count[SIDE_B])) {
        pictures->varying++;
    } else if (alike[SIDE_B]) {
        pictures->same++;
    } else {
        pictures->different++;
        if (count[SIDE_A] > pictures->witnesses) {
            pictures->first_different = first->frame;
            pictures->witnesses = count[SIDE_A];
        }
    }
}

Pictures check_pictures(const Profile *profile) {
    Pictures pictures = {0};
    if (!profile->picture_count)
        return pictures;
    size_t size = profile->picture_count * sizeof(Picture);
    Picture *sorted = memcpy(allocated(malloc(size)), profile->pictures, size);
    const Picture *end = sorted + profile->picture_count;
    qsort(sorted, profile->picture_count, sizeof *sorted, by_frame_then_side);
    for (const Picture *first = sorted, *next = first; first < end; first = next) {
        while (next < end && next->frame == first->frame && next->window == first->window)
            next++;
        compare_frame(&pictures, first, next);
    }
    free(sorted);
    if (pictures.different)
        pictures.agreement =
            pictures.witnesses >= ENOUGH_WITNESSES ? AGREEMENT_DIFFERENT : AGREEMENT_UNKNOWN;
    else if (pictures.same || pictures.varying)
        pictures.agreement = pictures.same ? AGREEMENT_SAME : AGREEMENT_VARIES;
    return pictures;
}

static void check_frames(Checks *checks, const Profile *profile) {
    Pictures pictures = check_pictures(profile);
    checks->pictures = pictures;
    if (pictures.agreement == AGREEMENT_DIFFERENT) {
        checks->output = AGREEMENT_DIFFERENT;
        reject(checks,
               text("The picture differs between the runs without Hone and with it, in frame %.0f.",
                    pictures.first_different));
    } else if (pictures.different) {
        note(checks, text("Frame %.0f differs, but it takes %d runs without Hone to tell whether "
                          "it varies anyway.",
                          pictures.first_different, ENOUGH_WITNESSES));
    } else if (pictures.varying) {
        note(checks, text("The picture varies from run to run in %zu of %zu checked frames, so it "
                          "was not compared there.",
                          pictures.varying, pictures.varying + pictures.same));
    }
}

static void check_layer(Checks *checks, const Profile *profile) {
    size_t with_layer = 0;
    for (size_t i = 0; i < profile->run_count; i++) {
        with_layer += profile->runs[i].layer_ran;
        checks->stopped |= flag_member(profile->runs[i].record, "stopped");
    }
    checks->layer_ran = with_layer > 0;
    if (!checks->layer_ran)
        reject(checks, "The layer never ran: the program made no Vulkan instance, is left out by "
                       "skip_apps or only_apps, or could not load the layer, as in a sandbox that "
                       "hides it. Try `hone doctor`.");
    else if (with_layer < profile->run_count)
        reject(checks,
               text("The layer ran in only %zu of %zu runs.", with_layer, profile->run_count));
    else if (!profile->row_count)
        note(checks, "The layer ran, but the program created no pipeline.");
}

static Agreement worse_of(Agreement one, Agreement other) {
    if (one == AGREEMENT_SAME || other == AGREEMENT_SAME)
        return one == AGREEMENT_SAME ? other : one;
    return one > other ? one : other;
}

/* Launches are compared with their like, since a program may tell whether its cache was full. */
static void check_later_launches(Checks *checks, const Profile *profile) {
    Checks later = check_runs(profile);
    checks->exit_status = worse_of(checks->exit_status, later.exit_status);
    checks->output = worse_of(checks->output, later.output);
    for (size_t i = 0; i < later.warning_count; i++) {
        bool is_known = false;
        for (size_t k = 0; k < checks->warning_count; k++)
            is_known |= same_text(checks->warnings[k], later.warnings[i]);
        if (is_known)
            continue;
        const char *warning = text("On later launches: %s", later.warnings[i]);
        if (later.warnings[i] == later.failure)
            reject(checks, warning);
        else
            note(checks, warning);
    }
}

static void check_separate_runs(Checks *checks, const Profile *profile) {
    check_exit_status(checks, profile);
    check_layer(checks, profile);
    check_output(checks, profile);
    check_frames(checks, profile);
    if (checks->stopped)
        note(checks, "Runs that were stopped at the time limit have no wall time or output.");
    if (profile->later)
        check_later_launches(checks, profile->later);
}

static void check_one_run(Checks *checks, const Profile *profile) {
    double status = profile->run_count ? number_member(profile->runs->record, "status") : 0;
    if (status > 0)
        reject(checks, text("The program failed, with exit status %.0f.", status));
    check_layer(checks, profile);
    Turns work = sum_of_turns(profile, SCOPE_ALL_WORK);
    checks->lacks_turns = is_mostly_fixed(&work);
    if (checks->lacks_turns)
        reject(
            checks,
            text(
                "The sides could not take turns in %.0f%% of the GPU time, as happens when command "
                "buffers are recorded once and submitted again. Use `hone ab` without --once.",
                100 * fixed_share(&work)));
}

Checks check_runs(const Profile *profile) {
    Checks checks = {0};
    if (is_of_one_run(profile))
        check_one_run(&checks, profile);
    else
        check_separate_runs(&checks, profile);
    size_t lines = profile->damaged_lines;
    if (lines)
        note(&checks, text("Skipped %zu damaged line%s of the profile.", lines, plural(lines)));
    return checks;
}
