/* Turns the project's own test cases into seeds for the optimizer's fuzz target. */
#include "optimize_input.h"

#include "optimizer/case_input.h"
#include "support/files.h"
#include "support/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Larger seeds slow the fuzzer down more than they teach it. */
#define MAX_SEED_WORDS 8192

static FuzzOptions encode(const HoneOptions *options) {
    FuzzOptions fuzzed = {.level = (uint8_t)options->level,
                          .flags = (options->specialize ? FUZZ_SPECIALIZE : 0) |
                                   (options->find_decisive_push_words ? FUZZ_FIND_PUSH_WORDS : 0),
                          .baked_push_words = (uint8_t)options->baked_push_words,
                          .enabled_passes = options->enabled_passes,
                          .disabled_passes = options->disabled_passes};
    fuzzed.flags |= (options->guard_count ? FUZZ_GUARD : 0) |
                    (options->report_address ? FUZZ_REPORT : 0) |
                    (options->sampling_address ? FUZZ_SAMPLING : 0);
    memcpy(fuzzed.push_words, options->push_words, sizeof fuzzed.push_words);
    for (size_t i = 0; i < options->spec_value_count; i++) {
        HoneSpecValue value = options->spec_values[i];
        if (value.id < FUZZ_SPEC_VALUES) {
            fuzzed.given_spec_values |= 1u << value.id;
            fuzzed.spec_values[value.id] = value.bits;
        }
    }
    return fuzzed;
}

static void write_seed(const char *path, const Case *test, Spirv module) {
    Settings settings;
    read_settings(test, &settings);
    FuzzOptions fuzzed = encode(&settings.options);
    size_t module_size = module.count * sizeof *module.words;
    char *bytes = allocate(sizeof fuzzed + module_size, 1);
    memcpy(bytes, &fuzzed, sizeof fuzzed);
    memcpy(bytes + sizeof fuzzed, module.words, module_size);
    write_file(path, bytes, sizeof fuzzed + module_size);
    free(bytes);
}

int main(int argc, char **argv) {
    const char *folder = "seeds";
    const Flag flag = {"to", "FOLDER", "where to write (seeds)", .text = &folder};
    const Usage usage = {"FILE|FOLDER...\nWrites a fuzz seed for each case.", &flag, 1, true, NULL};
    Paths paths = find_files(parse_command_line(argc, argv, &usage), "*.!(c|h|md|py|txt|wgsl)");
    Cases cases = {0};
    for (size_t i = 0; i < paths.count; i++)
        read_cases(&cases, paths.items[i]);
    mkdir(folder, 0777);

    size_t written = 0;
    for (const Case *test = cases.items; test < cases.items + cases.count; test++) {
        if (glsl_cannot_make(debug_info_of(test)))
            continue;
        Message ignored;
        Spirv module = build_input(test, debug_info_of(test), &ignored);
        if (module.words && module.count <= MAX_SEED_WORDS) {
            char *path = format("%s/case-%04zu", folder, written++);
            write_seed(path, test, module);
            free(path);
        }
        spirv_free(&module);
    }
    printf("%zu seeds from %zu cases\n", written, cases.count);
    cases_free(&cases);
    paths_free(&paths);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
