/* Runs the optimizer's text-file cases. docs/testing.md describes their format. */
#include "assembly.h"
#include "expectations.h"
#include "support/check.h"
#include "support/files.h"
#include "support/glsl.h"
#include "support/isolate.h"
#include "support/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SPEC_VALUES 32
#define SETTINGS "@(|level|passes|specialize|spec|push|entry|spirv|debug|needs|invalid-input)"

static const char glsl_preamble[] = "#version 460\n"
                                    "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                                    "#extension GL_EXT_control_flow_attributes : enable\n";
static const char glsl_buffers[] = "layout(binding = 0) readonly buffer In { uint src[1024]; };\n"
                                   "layout(binding = 1) buffer Out { uint dst[1024]; };\n";

typedef enum Verdict {
    PASSED,
    FAILED,
    SKIPPED
} Verdict;

typedef struct Run {
    Cases cases;
    const char *filter;
    bool show;
    size_t verdicts[3];
} Run;

typedef struct Settings {
    HoneOptions options;
    HoneSpecValue spec_values[MAX_SPEC_VALUES];
    uint32_t push_words[HONE_MAX_PUSH_WORDS];
} Settings;

static Verdict report(Verdict verdict, const Case *test, unsigned line, const char *what,
                      const char *detail) {
    printf("%s:%u: %s %s: %s%s\n", test->path, line, verdict == FAILED ? "FAILED" : "skipped",
           test->name, what, detail);
    return verdict;
}

/* An integer, true, false, or a 32-bit float if it has a point. */
static uint64_t parse_bits(const char *text) {
    if (memchr(text, '.', strcspn(text, " "))) {
        float number = strtof(text, NULL);
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        return bits;
    }
    return *text == 't' ? 1 : strtoull(text, NULL, 0);
}

/* Takes "KEY=VALUE" off the front of `*list`. */
static bool next_pair(const char **list, uint32_t *key, uint64_t *bits) {
    if (!**list)
        return false;
    char *end;
    *key = (uint32_t)strtoul(*list, &end, 0);
    if (*end != '=')
        die("expected NUMBER=VALUE, not '%s'", *list);
    *bits = parse_bits(end + 1);
    *list = end + strcspn(end, " ");
    return true;
}

static void apply_setting(Settings *settings, const Line *line) {
    HoneOptions *options = &settings->options;
    const char *list = line->value;
    uint32_t key;
    uint64_t bits;
    if (strcmp(line->key, "level") == 0)
        set_level(options, line->value);
    if (strcmp(line->key, "passes") == 0)
        set_passes(options, line->value);
    if (strcmp(line->key, "entry") == 0)
        options->entry_point = line->value;
    options->specialize |= strcmp(line->key, "specialize") == 0;
    options->find_decisive_push_words |= strcmp(line->key, "decisive") == 0;
    while (strcmp(line->key, "spec") == 0 && next_pair(&list, &key, &bits)) {
        if (options->spec_value_count == MAX_SPEC_VALUES)
            die("more than %d specialization values", MAX_SPEC_VALUES);
        settings->spec_values[options->spec_value_count++] = (HoneSpecValue){key, bits};
    }
    while (strcmp(line->key, "push") == 0 && next_pair(&list, &key, &bits)) {
        if (key % 4 || key / 4 >= HONE_MAX_PUSH_WORDS)
            die("no push-constant word starts at byte %u", key);
        settings->push_words[key / 4] = (uint32_t)bits;
        options->baked_push_words |= UINT64_C(1) << key / 4;
    }
}

static bool mentions(const Case *test, const char *text) {
    for_each_line (line, test)
        if (strstr(line->code, text))
            return true;
    return false;
}

/* Keeps the file's line numbers, for glslang's messages. */
static char *complete_glsl(const Case *test) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool whole = mentions(test, "#version"), wrap = !mentions(test, "void main"), wrapping = false;
    if (!whole)
        fprintf(out, "%s%s", glsl_preamble, glsl_buffers);
    for_each_line (line, test) {
        if (wrap && !wrapping && !line->shared) {
            fputs("void main() {\n", out);
            wrapping = true;
        }
        if (!whole && *line->code)
            fprintf(out, "#line %u\n", line->number);
        fprintf(out, "%s\n", line->code);
    }
    fputs(wrapping ? "}\n" : "", out);
    fclose(out);
    return text;
}

static Spirv build_input(const Case *test, Message *error) {
    const char *version = find_directive(test, "spirv"), *debug = find_directive(test, "debug");
    if (version && !line_matches(version, "1.[0-6]"))
        die("`spirv` is 1.0 to 1.6, not '%s'", version);
    if (debug && !line_matches(debug, "-g?(VS)"))
        die("`debug` is -g or -gVS, not '%s'", debug);
    unsigned minor = version ? (unsigned)(version[2] - '0') : 5;
    DebugInfo info = !debug     ? DEBUG_INFO_NONE
                     : debug[2] ? DEBUG_INFO_NON_SEMANTIC
                                : DEBUG_INFO_LINES;

    char *text = test->is_assembly ? complete_assembly(test, minor) : complete_glsl(test);
    Spirv module = test->is_assembly ? spirv_assemble(text, minor, error)
                                     : glsl_compile(test->path, text, minor, info, error);
    free(text);
    return module;
}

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
        char *what = format("`%s: %s`, but found ", line->key, line->value);
        verdict = report(FAILED, test, line->number, what, found.text);
        free(what);
    }
    return verdict;
}

static Verdict optimize_and_check(const Run *run, const Case *test, Spirv input,
                                  bool tools_suffice) {
    Settings settings = {
        .options = {.spec_values = settings.spec_values, .push_words = settings.push_words}};
    for_each_line (line, test)
        apply_setting(&settings, line);
    HoneOutput output;
    Outcome outcome = {.output = &output};
    outcome.result = hone_optimize(input.words, input.count, &settings.options, &output);
    outcome.module = module_to_use(input, &output);
    outcome.listing = list_module(outcome.module);

    Message error;
    Verdict verdict;
    if (outcome.result != HONE_SUCCESS && !find_directive(test, "refused"))
        verdict = report(FAILED, test, test->line_number, "refused: ", output.reason);
    else if (tools_suffice && !check_output(input, &settings.options, &output, &error))
        verdict = report(FAILED, test, test->line_number, "", error.text);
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
            return report(FAILED, test, line->number, "unknown directive ", line->key);
    }
    return asserts ? PASSED : report(FAILED, test, test->line_number, "it expects nothing", "");
}

static Verdict run_case(const Run *run, const Case *test) {
    if (check_directives(test) == FAILED)
        return FAILED;
    const char *needed = find_directive(test, "needs");
    bool tools_suffice = !needed || spirv_tools_know(needed);
    if (!tools_suffice && !find_directive(test, "count-opcode"))
        return report(SKIPPED, test, test->line_number, "this SPIRV-Tools lacks ", needed);

    Message error = {"it is valid, and marked `invalid-input`"};
    Spirv input = build_input(test, &error);
    bool should_be_valid = !find_directive(test, "invalid-input");
    Verdict verdict;
    if (!input.words || (spirv_validity(input, &error) == VALID_FOR_VULKAN) != should_be_valid)
        verdict = report(FAILED, test, test->line_number, "bad input: ", error.text);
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
    run->verdicts[report(FAILED, test, test->line_number, "", cause)]++;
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
    printf("%zu passed, %zu failed, %zu skipped\n", run->verdicts[PASSED], run->verdicts[FAILED],
           run->verdicts[SKIPPED]);
    cases_free(&cases);
    paths_free(&paths);
    return run->verdicts[FAILED] || !(run->verdicts[PASSED] + run->verdicts[SKIPPED]);
}
