/* Every pass test's input again, under settings that its author did not choose. */
#include "case_input.h"
#include "support/check.h"
#include "support/files.h"
#include "support/unit.h"

enum {
    MAX_SEEN = 160
};

static Cases cases;

/* Most settings give an output that another has given, which need not be validated again. */
typedef struct Subject {
    const Case *test;
    Spirv input;
    Spirv seen[MAX_SEEN];
    size_t seen_count;
} Subject;

static size_t faults;
static HonePassSet unverifiable_passes; /* their output is too new for the installed validator */

static void report(const Subject *subject, const char *setting, const char *name, const char *why) {
    print_error("%s:%u: %s %s: %s\n", subject->test->path, subject->test->line_number, setting,
                name, why);
    faults++;
}

static bool is_new(Subject *subject, Spirv output) {
    for (size_t i = 0; i < subject->seen_count; i++)
        if (spirv_equal(subject->seen[i], output))
            return false;
    if (subject->seen_count < MAX_SEEN)
        subject->seen[subject->seen_count++] = spirv_copy(output.words, output.count);
    return true;
}

/* Returns the passes that fired. */
static HonePassSet try_options(Subject *subject, HoneOptions options, const char *setting,
                               const char *name) {
    options.disabled_passes |= unverifiable_passes;
    HoneOutput output;
    Message error;
    Spirv input = subject->input;
    if (hone_optimize(input.words, input.count, &options, &output) != HONE_SUCCESS)
        report(subject, setting, name, output.reason);
    else if (is_new(subject, module_to_use(input, &output)) &&
             !check_output(input, &options, &output, &error))
        report(subject, setting, name, error.text);
    HonePassSet fired = output.fired_passes;
    if (fired & ~hone_active_passes(&options))
        report(subject, setting, name, "a pass that is off fired");
    hone_output_free(&output);
    return fired;
}

static void release(Subject *subject) {
    spirv_free(&subject->input);
    while (subject->seen_count)
        spirv_free(&subject->seen[--subject->seen_count]);
}

/* False for a case that is to be refused, or that cannot be built. */
static bool prepare(Subject *subject, const Case *test, DebugInfo debug_info, Settings *settings) {
    if (find_directive(test, "refused") || glsl_cannot_make(debug_info))
        return false;
    Message error;
    *subject = (Subject){.test = test, .input = build_input(test, debug_info, &error)};
    read_settings(test, settings);
    if (subject->input.words)
        return true;
    const char *needed = find_directive(test, "needs");
    if (needed && !spirv_tools_know(needed))
        print_message("%s:%u: skipped: this SPIRV-Tools lacks %s\n", test->path, test->line_number,
                      needed);
    else
        report(subject, "building", "the input", error.text);
    return false;
}

TEST(each_pass_alone_and_each_switched_off) {
    HonePassSet fired_alone = 0;
    faults = 0;
    for (const Case *test = cases.items; test != cases.items + cases.count; test++) {
        Subject subject;
        Settings settings;
        if (!prepare(&subject, test, debug_info_of(test), &settings))
            continue;
        for (size_t i = 0; hone_pass(i); i++) {
            HoneOptions alone = settings.options, without = settings.options;
            alone.level = HONE_LEVEL_OFF;
            alone.enabled_passes = (HonePassSet)1 << i;
            without.disabled_passes |= (HonePassSet)1 << i;
            fired_alone |= try_options(&subject, alone, "only", hone_pass(i)->name);
            try_options(&subject, without, "without", hone_pass(i)->name);
        }
        release(&subject);
    }
    assert_int_equal(faults, 0);
    /* Components only makes code dead, so it waits for dead-code. */
    HonePassSet expected = hone_active_passes(&(HoneOptions){.level = HONE_LEVEL_FAST});
    assert_int_equal(expected & ~fired_alone, hone_pass_named("components"));
}

static void try_every_pass(const Case *test, DebugInfo debug_info, const char *name) {
    Subject subject;
    Settings settings;
    if (!prepare(&subject, test, debug_info, &settings))
        return;
    settings.options.enabled_passes = UINT64_MAX;
    try_options(&subject, settings.options, "every pass,", name);
    release(&subject);
}

TEST(every_pass_at_once_with_debug_information) {
    faults = 0;
    for (const Case *test = cases.items; test != cases.items + cases.count; test++) {
        if (test->is_assembly) {
            try_every_pass(test, DEBUG_INFO_NONE, "as written");
        } else {
            try_every_pass(test, DEBUG_INFO_LINES, "with -g");
            try_every_pass(test, DEBUG_INFO_NON_SEMANTIC, "with -gVS");
        }
    }
    assert_int_equal(faults, 0);
}

int main(int argc, char **argv) {
    Paths paths = find_files(argc > 1 ? argv + 1 : (char *[]){CASES_FOLDER, NULL}, "*.!(md)");
    for (size_t i = 0; i < paths.count; i++)
        read_cases(&cases, paths.items[i]);
    if (!spirv_tools_know("ReplicatedCompositesEXT")) {
        print_message("skipped replicate: this SPIRV-Tools lacks ReplicatedCompositesEXT\n");
        unverifiable_passes = hone_pass_named("replicate");
    }
    const char *obstacle = glsl_cannot_make(DEBUG_INFO_NON_SEMANTIC);
    if (obstacle)
        print_message("skipped every input with -gVS: %s\n", obstacle);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_alone_and_each_switched_off),
        cmocka_unit_test(every_pass_at_once_with_debug_information),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cases_free(&cases);
    paths_free(&paths);
    return failures;
}
