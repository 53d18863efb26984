/* The run that observed stands for the untuned output, as long as the later runs agree with it. If
 * not, an untuned run shows which parts of the output repeat, and only those can be blamed.
 *
 * The tuned run's agreement is not enough. Shaders that count are rewritten much as guarded ones
 * are, so a driver may round both alike, and the untuned ones differently. */
#include "cli/tune/checks.h"

#include "cli/base/search.h"
#include "cli/launch/launch.h"
#include "cli/tune/pictures.h"

#include <stdlib.h>
#include <string.h>

typedef struct Checker {
    Runner *runner;
    Shaders *shaders;
    double tolerance;
    Run observed, untuned;
    bool only_needs_success, output_repeats;
} Checker;

typedef struct Difference {
    FrameCheck frames;
    bool is_output_checked, has_other_output;
} Difference;

void note_repetition(Reference *reference, Run run) {
    const Run *observed = &reference->observed;
    reference->has_repeated |= run.output && same_text(run.output, observed->output) &&
                               !count_pictures(observed->pictures);
    reference->has_varied |=
        run.output && observed->output && !same_text(run.output, observed->output);
}

size_t checking_runs(const Reference *reference) {
    if (!reference->observed.output && !count_pictures(reference->observed.pictures))
        return 0;
    return reference->has_repeated ? 1 : MOST_CHECKING_RUNS;
}

static Difference difference_from_observed(const Checker *c, Run tuned) {
    bool is_checked = c->observed.output && tuned.output;
    return (Difference){compare_pictures(c->observed.pictures, tuned.pictures, NULL, 0), is_checked,
                        is_checked && !same_text(tuned.output, c->observed.output)};
}

static Difference difference_from_untuned(const Checker *c, Run tuned) {
    bool are_alike = same_text(tuned.output, c->untuned.output);
    bool is_checked = c->observed.output && tuned.output && (are_alike || c->output_repeats);
    FrameCheck frames =
        compare_pictures(c->untuned.pictures, tuned.pictures, c->observed.pictures, c->tolerance);
    return (Difference){frames, is_checked, is_checked && !are_alike};
}

static bool is_allowed(const Checker *c, Difference difference) {
    return difference.frames.largest <= c->tolerance &&
           (c->runner->is_fast || !difference.has_other_output);
}

/* Without a run to spare, a suspect stays refused. */
static bool passes_without(const bool *removed, void *context) {
    const Checker *c = context;
    if (!has_room_for(c->runner, c->only_needs_success ? 2 : 1))
        return false;
    Run run = run_tuned(c->runner, c->shaders, removed, "finding the shader at fault",
                        !c->only_needs_success);
    bool passes =
        !run.status && (c->only_needs_success || is_allowed(c, difference_from_untuned(c, run)));
    if (run.pictures)
        os_remove_tree(run.pictures);
    return passes;
}

static size_t count_in_play(const Shaders *shaders) {
    size_t count = 0;
    for (size_t i = 0; i < shaders->count; i++)
        count += is_in_play(shader_at(shaders, i));
    return count;
}

/* Returns a line of advice, or "". */
static const char *refuse_culprits(Checker *c, Fate fate) {
    size_t count = count_in_play(c->shaders), refused = 0;
    bool *removed = memset(keep(malloc(count + 1)), true, count);
    search_culprits(count, removed, passes_without, c);
    for (size_t i = 0, place = 0; i < c->shaders->count; i++) {
        TunedShader *shader = shader_at(c->shaders, i);
        if (is_in_play(shader) && removed[place++]) {
            shader->subject.fate = fate;
            refused++;
        }
    }
    bool may_be_unfair = refused > 1 && !has_room_for(c->runner, 2);
    return may_be_unfair ? "Not all that were refused need be at fault; --runs 20 finds out.\n"
                         : "";
}

static void show_failure(Run run) {
    warn("with guards, the program ended with status %d", run.status);
    show_program_errors();
}

void refuse_failing(Runner *runner, Shaders *shaders, Run failed) {
    show_failure(failed);
    if (has_room_for(runner, 1)) {
        Run untuned = run_untuned(runner, "checking the failure", false);
        if (untuned.status)
            fail_for_status(untuned, "without guards too");
    }
    refuse_culprits(&(Checker){runner, shaders, .only_needs_success = true}, FATE_FAILS);
}

static const char *describe(const Checker *c, Difference difference) {
    FrameCheck frames = difference.frames;
    const char *lines = "";
    if (frames.count)
        lines = text("With the guards, no channel of %zu frame%s moved by more than %.3g of 255; "
                     "%.3g is allowed.\n",
                     frames.count, plural(frames.count), frames.largest, c->tolerance);
    else if (count_pictures(c->observed.pictures))
        lines = "The frames do not repeat, and were not checked.\n";
    if (frames.largest > c->tolerance)
        lines = text(
            "With the guards, a frame's channel moved by %.3g of 255, and %.3g is allowed%s.\n",
            frames.largest, c->tolerance, c->runner->is_fast ? " by --tolerance" : "");

    if (difference.has_other_output && c->runner->is_fast)
        return text("%sThe output changed, which level fast allows.\n", lines);
    if (c->observed.output && !difference.is_output_checked)
        return text("%sThe output is not repeatable, and was not checked; --compare can name a "
                    "file.\n",
                    lines);
    return lines;
}

const char *check_output(Runner *runner, Shaders *shaders, const Reference *reference) {
    if (!count_in_play(shaders))
        return "";
    if (!checking_runs(reference))
        return "There was no output to check; --compare can name a file.\n";
    if (!has_room_for(runner, checking_runs(reference)))
        return "The output was not checked, for lack of runs or time.\n";
    Checker c = {runner,
                 shaders,
                 reference->tolerance,
                 reference->observed,
                 reference->observed,
                 .only_needs_success = false};
    Run tuned = run_tuned(runner, shaders, NULL, "checking the output", true);
    if (tuned.status)
        show_failure(tuned);
    Difference difference = difference_from_observed(&c, tuned);
    if (!tuned.status && difference.frames.largest <= c.tolerance && !difference.has_other_output &&
        !reference->has_varied)
        return describe(&c, difference);

    if (has_room_for(runner, 1) || !reference->has_repeated)
        c.untuned = run_untuned(runner, "checking that the output repeats", true);
    if (c.untuned.status)
        return text("The output was not checked: untuned, the program ended with status %d.\n",
                    c.untuned.status);
    if (tuned.status)
        return refuse_culprits(&c, FATE_FAILS);
    c.output_repeats = same_text(c.observed.output, c.untuned.output) ||
                       same_text(c.observed.output, tuned.output);
    difference = difference_from_untuned(&c, tuned);
    const char *advice = is_allowed(&c, difference) ? "" : refuse_culprits(&c, FATE_CHANGES_OUTPUT);
    return text("%s%s", describe(&c, difference), advice);
}
