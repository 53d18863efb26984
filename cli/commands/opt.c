/* hone opt */
#include "cli/modules/folder.h"
#include "cli/modules/request.h"
#include "cli/modules/spirv_file.h"
#include "os/process.h"
#include "toolkit/figures.h"
#include "toolkit/files.h"
#include "tuning/guards.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Job {
    OptRequest request;
    FILE *statistics, *words; /* or NULL */
    size_t rewritten, unchanged, failed;
    uint64_t instructions_before, instructions_after, nanoseconds;
} Job;

static void print_offsets(FILE *stream, const char *lead, uint64_t words) {
    for (unsigned word = 0; word < HONE_MAX_PUSH_WORDS; word++) {
        if (words >> word & 1) {
            fprintf(stream, "%s%u", lead, 4 * word);
            lead = ",";
        }
    }
}

static void print_statistics(FILE *stream, const char *path, size_t word_count,
                             const HoneOutput *output, uint64_t nanoseconds) {
    progress_end();
    fprintf(stream, "%s: %u -> %u instructions, %zu -> %zu bytes, %s", printable(path),
            (unsigned)output->instructions_before, (unsigned)output->instructions_after,
            4 * word_count, 4 * (output->words ? output->word_count : word_count),
            duration_text((double)nanoseconds));
    if (!output->words)
        fprintf(stream, ", unchanged: %s", output->reason);
    const char *lead = ", passes ";
    for (size_t i = 0; output->words && hone_pass(i); i++) {
        if (output->fired_passes >> i & 1) {
            fprintf(stream, "%s%s", lead, hone_pass(i)->name);
            lead = ",";
        }
    }
    if (output->words && output->worth != HONE_WORTH_NOTHING)
        fputs(output->worth == HONE_WORTH_RUNS_FASTER ? ", runs faster" : ", compiles sooner",
              stream);
    print_offsets(stream, ", decisive push constants at ", output->decisive_push_words);
    print_offsets(stream, ", shaping floats at ", output->float_shaping_push_words);
    fputc('\n', stream);
}

static void print_words(FILE *stream, const char *path, const HoneSurvey *survey) {
    progress_end();
    fprintf(stream, "%s: %u word%s to guard", printable(path), (unsigned)survey->word_count,
            plural(survey->word_count));
    if (survey->withheld_count)
        fprintf(stream, "; %u more shape floats", (unsigned)survey->withheld_count);
    for (const HoneUniformWord *it = survey->words; it < survey->words + survey->word_count; it++)
        fprintf(stream, "\n  %s%s%s", address_text(it->address).text,
                it->traits & HONE_WORD_DECISIVE ? " decisive" : "",
                it->traits & HONE_WORD_SHAPES_FLOATS ? " shapes floats" : "");
    fputc('\n', stream);
}

static void warn_of_ignored_words(const char *path, const HoneOptions *options) {
    const HoneSurvey *survey = options->survey;
    for (const HoneGuard *guard = options->guards; guard < options->guards + options->guard_count;
         guard++) {
        for (size_t i = 0; i < guard->value_count; i++) {
            bool is_listed = false;
            for (uint32_t k = 0; k < survey->word_count; k++)
                is_listed |= !memcmp(&survey->words[k].address, &guard->values[i].address,
                                     sizeof(HoneWordAddress));
            if (!is_listed)
                warn("%s: %s is not guarded; --words lists those that can be", printable(path),
                     address_text(guard->values[i].address).text);
        }
    }
}

/* The output has the input's byte order, so a module left alone is an exact copy. */
static bool save_module(const char *path, const SpirvFile *input, const HoneOutput *output) {
    uint32_t *words = output->words ? output->words : input->words;
    size_t count = output->words ? output->word_count : input->word_count;
    if (input->swapped)
        swap_byte_order(words, count);
    return save_file(path, words, count * sizeof *words);
}

static bool optimize_module(Job *job, const SpirvFile *input, const char *from, const char *to) {
    HoneOutput output;
    uint64_t start = os_now_ns();
    HoneResult result =
        optimize_as_requested(&job->request, input->words, input->word_count, &output);
    uint64_t nanoseconds = os_now_ns() - start;
    if (result == HONE_ERROR_UNSUPPORTED) {
        warn("%s: passed through unchanged: %s", printable(from), printable(output.reason));
    } else if (result != HONE_SUCCESS) {
        warn("%s: %s%s", printable(from),
             result == HONE_ERROR_MALFORMED ? "truncated or malformed SPIR-V: " : "",
             printable(output.reason));
        return false;
    }
    bool is_there = to && !output.words && os_is_regular_file(from) && os_is_same_file(from, to);
    bool saved = !to || is_there || save_module(to, input, &output);
    if (saved) {
        if (output.words)
            job->rewritten++;
        else
            job->unchanged++;
        job->instructions_before += output.instructions_before;
        job->instructions_after += output.instructions_after;
        job->nanoseconds += nanoseconds;
    }
    if (saved && job->statistics)
        print_statistics(job->statistics, from, input->word_count, &output, nanoseconds);
    if (saved && job->words)
        print_words(job->words, from, job->request.options.survey);
    warn_of_ignored_words(from, &job->request.options);
    hone_output_free(&output);
    return saved;
}

static void optimize_file(Job *job, ModulePaths paths) {
    SpirvFile input = {0};
    const char *fault = paths.obstacle ? paths.obstacle : spirv_file_read(paths.from, &input);
    if (fault)
        warn("%s: %s", printable(paths.from), fault);
    if (fault || !optimize_module(job, &input, paths.from, paths.to))
        job->failed++;
    free(input.words);
}

static void optimize_folder(Job *job, const char *from, const char *to) {
    if (to && (same_text(to, "-") || (os_exists(to) && !os_is_folder(to))))
        fail(STATUS_FAILED, "%s is a folder, but %s is not", from, to);
    FolderPlan plan = plan_folder(from, to);
    size_t count = plan.module_count;
    if (!count)
        fail(STATUS_FAILED, "%s holds no file named *.spv", from);
    if (plan.other_files)
        warn("left out %zu file%s not named *.spv", plan.other_files, plural(plan.other_files));
    size_t steps = os_error_stream_is_terminal() ? 200 : 10, stride = count / steps + 1;
    for (size_t i = 0; i < count; i++) {
        if (i % stride == 0 || i + 1 == count)
            progress("optimizing %zu/%zu", i + 1, count);
        optimize_file(job, plan.modules[i]);
    }
    free(plan.modules);
    progress_end();
    if (!to)
        return;
    printf(
        "%zu module%s: %zu rewritten, %zu unchanged, %zu failed; %llu -> %llu instructions, %s\n",
        count, plural(count), job->rewritten, job->unchanged, job->failed,
        (unsigned long long)job->instructions_before, (unsigned long long)job->instructions_after,
        duration_text((double)job->nanoseconds));
}

static const char *output_file(const char *from, const char *to) {
    return os_is_folder(to) || !*os_file_name(to) ? path_in(to, os_file_name(from)) : to;
}

static Status optimize(const Arguments *arguments) {
    const char *from = arguments->operands[0], *to = option_value(arguments, "output");
    if (same_text(to, "") || (!to && !option_value(arguments, "words")))
        bad_usage(arguments, "no output given");
    if (same_text(from, "-"))
        from = OS_STANDARD_INPUT;
    Job job = {.request = parse_opt_request(arguments)};
    FILE *listings = same_text(to, "-") ? stderr : stdout;
    job.statistics = option_value(arguments, "stats") ? listings : NULL;
    job.words = option_value(arguments, "words") ? listings : NULL;

    if (os_is_folder(from))
        optimize_folder(&job, from, to);
    else
        optimize_file(&job, (ModulePaths){from, to ? output_file(from, to) : NULL, NULL});
    for (size_t i = 0; i < job.request.spec_count && !job.failed; i++)
        if (!job.request.specs[i].was_used)
            warn("found no specialization constant %u", (unsigned)job.request.specs[i].id);
    return job.failed ? STATUS_FAILED : STATUS_DONE;
}

static const Option options[] = {
    {"output", "OUT", "The file or folder to write. It may be IN.", 'o'},
    {"level", "LEVEL", "off, safe (the default) or fast, where float results may change.", 0},
    {"passes", "LIST", "Passes to add to the level or take from it, such as +replicate,-inline.",
     0},
    {"spec", "ID=VALUE", "Bake this specialization constant, and the rest at their defaults.", 0},
    {"specialize", NULL, "Bake the specialization constants even if no value is given.", 0},
    {"entry", "NAME", "Keep only this entry point.", 0},
    {"push", "OFFSET=VALUE", "Bake the 32-bit integer push constant at this byte offset.", 0},
    {"guard", "WORD=VALUE,...", "Add a copy for these uniform values, such as 0.2+16=3,push+0=1.",
     0},
    {"words", NULL, "List the words that --guard can test. It needs no -o.", 0},
    {"stats", NULL, "Print each module's instructions, size, time and passes.", 0},
    {0}};

const Command opt_command = {
    .name = "opt",
    .usage = "IN -o OUT [OPTION]...",
    .summary = "optimize a SPIR-V file, or a folder of them",
    .details = "Optimizes the module IN, or every *.spv at any depth in the folder IN. '-' is\n"
               "standard input or output. A module that Hone does not support is copied as it is.",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = optimize};
