/* Runs the optimizer's text-file cases. docs/testing.md describes their format. */
#include "case_input.h"
#include "expectations.h"
#include "support/check.h"
#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"
#include "verdict.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTINGS                                                                                   \
    "@(|level|passes|specialize|final|keeps-positions|spec|push|guard|report|sampling|"            \
    "robust|for-cpu|entry|spirv|debug|needs|invalid-input)"

typedef struct Run {
    Cases cases;
    const char *filter;
    bool show;
    size_t verdicts[VERDICT_COUNT];
} Run;

static void print_module(const char *title, Spirv module) {
    Listing listing = list_module(module);
    printf("  %s:\n", title);
    for (size_t i = 0; i < listing.count; i++) {
        char *expression = stored_expression(&listing, listing.lines[i]);
        if (!line_matches(listing.lines[i], "Op?(Member)Name"))
            printf("    %s%s%s\n", listing.lines[i], expression ? "  ; " : "",
                   expression ? expression : "");
        free(expression);
    }
    listing_free(&listing);
}

/* With `only`, checks just the directives of that key. */
static Verdict check_expectations(const Case *test, Outcome *outcome, const char *only) {
    Verdict verdict = PASSED;
    for_each_line (line, test) {
        Expectation *holds = expectation_named(line->key);
        Message found;
        if (!holds || (only && strcmp(line->key, only) != 0) || holds(outcome, line, &found))
            continue;
        verdict = report(FAILED, test, line->number, "`%s: %s`, but found %s", line->key,
                         line->value, found.text);
    }
    return verdict;
}

static Verdict optimize_and_check(const Run *run, const Case *test, Spirv input,
                                  bool tools_suffice) {
    Settings settings;
    read_settings(test, &settings);
    HoneOutput output;
    Outcome outcome = {.options = &settings.options, .output = &output};
    outcome.result = hone_optimize(input.words, input.count, &settings.options, &output);
    outcome.module = module_to_use(input, &output);
    outcome.listing = list_module(outcome.module);

    Message error;
    Verdict verdict;
    if (outcome.result != HONE_SUCCESS && !find_directive(test, "refused"))
        verdict = report(FAILED, test, test->line_number, "refused: %s", output.reason);
    else if (tools_suffice && !check_output(input, &settings.options, &output, &error))
        verdict = report(FAILED, test, test->line_number, "%s", error.text);
    else
        verdict = check_expectations(test, &outcome, tools_suffice ? NULL : "count-opcode");

    if (run->show)
        print_module("input", input);
    if (run->show || (verdict == FAILED && run->filter))
        print_module("output", outcome.module);
    listing_free(&outcome.listing);
    hone_output_free(&output);
    return verdict;
}

static Verdict check_directives(const Case *test) {
    bool asserts = false;
    for_each_line (line, test) {
        if (expectation_named(line->key))
            asserts = true;
        else if (!line_matches(line->key, SETTINGS))
            return report(FAILED, test, line->number, "unknown directive %s", line->key);
    }
    return asserts ? PASSED : report(FAILED, test, test->line_number, "it expects nothing");
}

static Verdict run_case(const Run *run, const Case *test) {
    if (check_directives(test) == FAILED)
        return FAILED;
    const char *obstacle = glsl_cannot_make(debug_info_of(test));
    if (obstacle)
        return report(SKIPPED, test, test->line_number, "%s", obstacle);
    const char *needed = find_directive(test, "needs");
    bool tools_suffice = !needed || spirv_tools_know(needed);
    if (!tools_suffice && !find_directive(test, "count-opcode"))
        return report(SKIPPED, test, test->line_number, "this SPIRV-Tools lacks %s", needed);

    Message error = {"it is valid, and marked `invalid-input`"};
    Spirv input = build_input(test, debug_info_of(test), &error);
    bool should_be_valid = !find_directive(test, "invalid-input");
    Verdict verdict;
    if (!input.words || (spirv_validity(input, &error) == VALID_FOR_VULKAN) != should_be_valid)
        verdict = report(FAILED, test, test->line_number, "bad input: %s", error.text);
    else
        verdict = optimize_and_check(run, test, input, tools_suffice);
    spirv_free(&input);
    return verdict;
}

static void run_job(void *context, size_t index) {
    Run *run = context;
    const Case *test = &run->cases.items[index];
    if (!run->filter || strstr(test->name, run->filter))
        run->verdicts[run_case(run, test)]++;
}

static void crashed(void *context, size_t index, const char *cause) {
    Run *run = context;
    const Case *test = &run->cases.items[index];
    run->verdicts[report(FAILED, test, test->line_number, "%s", cause)]++;
}

int main(int argc, char **argv) {
    Run *run = allocate_shared(1, sizeof *run);
    const Flag flags[] = {{"case", "TEXT",
                           "run the cases with TEXT in their name, and print failed outputs",
                           .text = &run->filter},
                          {"show", NULL, "print every input and output", .given = &run->show}};
    const Usage usage = {"FILE|FOLDER...\nRuns the optimizer's text-file cases.", flags,
                         COUNT_OF(flags), true, NULL};
    Paths paths = find_files(parse_command_line(argc, argv, &usage), "*.!(md)");
    Cases cases = {0};
    for (size_t i = 0; i < paths.count; i++)
        read_cases(&cases, paths.items[i]);
    run->cases = cases;
    run_isolated(&(Jobs){.count = cases.count,
                         .timeout_seconds = 60,
                         .context = run,
                         .run = run_job,
                         .crashed = crashed});
    print_verdicts(run->verdicts);
    cases_free(&cases);
    paths_free(&paths);
    return run->verdicts[FAILED] || !(run->verdicts[PASSED] + run->verdicts[SKIPPED]);
}
