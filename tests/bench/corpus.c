/* Runs libhone beside spirv-opt -O over folders of modules, in one process and one thread. */
#include "corpus.h"

#include "support/check.h"
#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"
#include "support/spirv_opt.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Each step goes through the whole corpus before the next begins, so that an optimizer never meets
 * a module that it has just seen. */
typedef enum Step {
    TIME_HONE,
    TIME_BASELINE,
    VALIDATE
} Step;

static long resident_at_start;

static long resident_peak_kb(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void start(void *context) {
    (void)context;
    resident_at_start = resident_peak_kb();
}

static Step step_of(const Corpus *corpus, size_t job) {
    size_t sweep = job / corpus->count;
    return sweep == 2 * corpus->rounds ? VALIDATE : (Step)(sweep % 2);
}

static void record(Measurement *measurement, double seconds, Spirv output) {
    if (measurement->seconds == 0 || seconds < measurement->seconds)
        measurement->seconds = seconds;
    measurement->instructions = spirv_count_instructions(output);
}

static void time_hone(const Corpus *corpus, Sample *sample) {
    HoneOutput output;
    double begin = cpu_seconds();
    sample->result =
        hone_optimize(sample->input.words, sample->input.count, &corpus->options, &output);
    double seconds = cpu_seconds() - begin;
    record(&sample->hone, seconds, module_to_use(sample->input, &output));
    sample->peak_memory = output.peak_memory;
    snprintf(sample->hone.passed_through, sizeof sample->hone.passed_through, "%s", output.reason);
    hone_output_free(&output);
}

static void time_baseline(const Corpus *corpus, Sample *sample) {
    Spirv output;
    double seconds = spirv_opt(sample->input, corpus->options.specialize, &output);
    record(&sample->baseline, seconds, output.words ? output : sample->input);
    if (!output.words)
        snprintf(sample->baseline.passed_through, sizeof sample->baseline.passed_through,
                 "refused");
    spirv_free(&output);
}

static void validate(const Corpus *corpus, Sample *sample) {
    Message ignored;
    sample->came_invalid = spirv_validity(sample->input, &ignored) != VALID_FOR_VULKAN;
    HoneOutput output;
    HoneResult result =
        hone_optimize(sample->input.words, sample->input.count, &corpus->options, &output);
    if (result == HONE_ERROR_MALFORMED && !sample->came_invalid)
        set_message(&sample->fault, "a valid module was called malformed: %s", output.reason);
    else
        check_output(sample->input, &corpus->options, &output, &sample->fault);
    hone_output_free(&output);
}

static void run(void *context, size_t job) {
    Corpus *corpus = context;
    Sample *sample = &corpus->samples[job % corpus->count];
    Step step = step_of(corpus, job);
    if (sample->hone.crashed)
        return;
    if (step == TIME_HONE)
        time_hone(corpus, sample);
    else if (step == VALIDATE)
        validate(corpus, sample);
    else if (!corpus->hone_only && !sample->baseline.crashed)
        time_baseline(corpus, sample);

    if (job + 1 == corpus->count)
        corpus->hone_resident_kb = resident_peak_kb() - resident_at_start;
    if (job + 1 == 2 * corpus->count)
        corpus->baseline_resident_kb = resident_peak_kb() - resident_at_start;
}

static void crashed(void *context, size_t job, const char *cause) {
    Corpus *corpus = context;
    Sample *sample = &corpus->samples[job % corpus->count];
    bool in_baseline = step_of(corpus, job) == TIME_BASELINE;
    Measurement *measurement = in_baseline ? &sample->baseline : &sample->hone;
    *measurement = (Measurement){.crashed = true, .instructions = sample->instructions};
    snprintf(measurement->passed_through, sizeof measurement->passed_through, "%s", cause);
    if (!in_baseline)
        set_message(&sample->fault, "%s", cause);
}

int main(int argc, char **argv) {
    Corpus *corpus = allocate_shared(1, sizeof *corpus);
    corpus->rounds = 3;
    const Flag flags[] = {
        {"specialize", NULL, "bake specialization constants at their defaults",
         .given = &corpus->options.specialize},
        {"hone-only", NULL, "leave spirv-opt out", .given = &corpus->hone_only},
        {"validate", NULL, "fail unless each output is repeatable and as valid as its input",
         .given = &corpus->validate},
        {"rounds", "N", "take each module's best time of N (3)", .number = &corpus->rounds},
        {"list", "N", "list the N worst modules by instructions, speed and memory",
         .number = &corpus->listed}};
    const Usage usage = {"FOLDER...\nRuns libhone beside spirv-opt -O on every .spv file.", flags,
                         COUNT_OF(flags), true, &corpus->options};
    Paths paths = find_files(parse_command_line(argc, argv, &usage), "*.spv");
    if (paths.count == 0 || corpus->rounds == 0)
        die(paths.count ? "--rounds must be at least 1" : "found no .spv file");

    corpus->count = paths.count;
    corpus->samples = allocate_shared(paths.count, sizeof *corpus->samples);
    for (size_t i = 0; i < paths.count; i++) {
        Sample *sample = &corpus->samples[i];
        sample->path = paths.items[i];
        sample->input = spirv_read(sample->path);
        sample->instructions = spirv_count_instructions(sample->input);
    }
    run_isolated(&(Jobs){.count = paths.count * (2 * corpus->rounds + corpus->validate),
                         .timeout_seconds = 300,
                         .context = corpus,
                         .start = start,
                         .run = run,
                         .crashed = crashed});
    size_t faults = summarize_corpus(corpus);

    for (size_t i = 0; i < paths.count; i++)
        spirv_free(&corpus->samples[i].input);
    paths_free(&paths);
    return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}
