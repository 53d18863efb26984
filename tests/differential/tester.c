/* Runs random shaders on a driver with and without Hone, and compares what they write. */
#include "generator.h"

#include "support/check.h"
#include "support/device.h"
#include "support/files.h"
#include "support/glsl.h"
#include "support/isolate.h"
#include "support/options.h"
#include "support/spirv_opt.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PROGRESS_INTERVAL 1000

typedef struct Tester {
    HoneOptions options;
    unsigned first, seeds, size;
    bool print, self_check, no_run, free_rounding;
    const char *save, *source;

    Device device;
    const char *volatile activity; /* for naming a crash; the string outlives the worker */
    unsigned failures, redrawn, rewritten, fired[64];
    size_t instructions_before, instructions_after;
} Tester;

/* One seed's shader, its pipeline's values, and what it writes without Hone. */
typedef struct Trial {
    uint32_t seed;
    Shader shader;
    Spirv input;
    HoneSpecValue spec_values[KIND_COUNT];
    VkSpecializationMapEntry entries[KIND_COUNT];
    VkSpecializationInfo specialization;
    HoneOptions options;
    Words expected;
} Trial;

/* Odd seeds are specialized, and a quarter of those get some push constants baked too. */
static void choose_options(const Tester *tester, Trial *trial) {
    uint32_t count = 0;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!(trial->shader.given_spec_values >> kind & 1))
            continue;
        trial->spec_values[count] = (HoneSpecValue){kind, trial->shader.spec_values[kind]};
        trial->entries[count++] =
            (VkSpecializationMapEntry){kind, kind * sizeof(uint64_t), kind_width(kind) / 8};
    }
    trial->specialization = (VkSpecializationInfo){
        count, trial->entries, sizeof trial->shader.spec_values, trial->shader.spec_values};
    if (trial->seed % 2 == 1) {
        trial->options.specialize = true;
        trial->options.spec_values = trial->spec_values;
        trial->options.spec_value_count = count;
    }
    if (trial->seed % 8 == 7 && !tester->free_rounding) {
        trial->options.baked_push_words = trial->seed / 8 % (1u << PUSH_WORDS);
        trial->options.push_words = trial->shader.push_words;
    }
}

static Words execute(Tester *tester, const Trial *trial, Spirv module, const char *activity) {
    tester->activity = activity;
    if (tester->no_run)
        return (Words){{0}};
    return device_run(&tester->device, module, &trial->specialization, trial->shader.push_words,
                      PUSH_WORDS);
}

static bool agrees(Tester *tester, const Trial *trial, Spirv module, Message *error) {
    Words actual = execute(tester, trial, module, "the driver, on an optimized module");
    return same_words(&trial->expected, &actual, error);
}

/* Leaves `output` for the caller to free. */
static bool hone_is_right(Tester *tester, const Trial *trial, const HoneOptions *options,
                          HoneOutput *output, Message *error) {
    tester->activity = "Hone";
    if (hone_optimize(trial->input.words, trial->input.count, options, output) != HONE_SUCCESS) {
        set_message(error, "refused: %s", output->reason);
        return false;
    }
    return check_output(trial->input, options, output, error) &&
           (!output->words || agrees(tester, trial, module_to_use(trial->input, output), error));
}

/* spirv-opt's unroller leaves the wrong count behind `while (i++ < n)`. */
static Spirv without_loop_hints(Spirv module) {
    Spirv copy = spirv_copy(module.words, module.count);
    for (const uint32_t *i = NULL; (i = spirv_next(copy, i));)
        if (spirv_opcode(i) == SpvOpLoopMerge)
            copy.words[i + 3 - copy.words] = SpvLoopControlMaskNone;
    return copy;
}

static bool spirv_opt_agrees(Tester *tester, const Trial *trial, Message *error) {
    tester->activity = "spirv-opt";
    Spirv unhinted = without_loop_hints(trial->input), module;
    spirv_opt(unhinted, false, &module);
    spirv_free(&unhinted);
    set_message(error, "spirv-opt refused the module");
    bool agreed = module.words && spirv_validity(module, error) == VALID_FOR_VULKAN &&
                  agrees(tester, trial, module, error);
    spirv_free(&module);
    return agreed;
}

static void save(const Tester *tester, const Trial *trial, const char *ending, const void *bytes,
                 size_t size) {
    mkdir(tester->save, 0777);
    char *path = format("%s/%u.%s", tester->save, trial->seed, ending);
    write_file(path, bytes, size);
    free(path);
}

static bool fails_without(Tester *tester, const Trial *trial, HonePassSet disabled, bool keep) {
    HoneOptions options = trial->options;
    options.disabled_passes |= disabled;
    HoneOutput output;
    Message ignored;
    bool fails = !hone_is_right(tester, trial, &options, &output, &ignored);
    if (keep && tester->save)
        save(tester, trial, "out.spv", output.words, output.word_count * sizeof *output.words);
    hone_output_free(&output);
    return fails;
}

/* Prints a set of passes that still fails, from which no single one can be dropped. */
static void reduce_passes(Tester *tester, const Trial *trial) {
    HonePassSet active = hone_active_passes(&trial->options), disabled = 0;
    for (size_t i = 0; hone_pass(i); i++)
        if (active >> i & 1 && fails_without(tester, trial, disabled | (HonePassSet)1 << i, false))
            disabled |= (HonePassSet)1 << i;
    fails_without(tester, trial, disabled, true);

    printf("  passes needed:%s", disabled == active ? " none" : "");
    for (size_t i = 0; hone_pass(i); i++)
        if ((active & ~disabled) >> i & 1)
            printf(" %s", hone_pass(i)->name);
    for (size_t i = 0; i < trial->options.spec_value_count; i++)
        printf(" --spec %u=%#llx", trial->spec_values[i].id,
               (unsigned long long)trial->spec_values[i].bits);
    for (unsigned i = 0; i < PUSH_WORDS; i++)
        if (trial->options.baked_push_words >> i & 1)
            printf(" --push %u=%#x", 4 * i, trial->shader.push_words[i]);
    puts(trial->options.specialize ? " (specialized)" : "");
}

static void fail(Tester *tester, const Trial *trial, const char *what, const Message *error) {
    printf("seed %u FAILED: %s%s\n", trial->seed, what, error->text);
    fflush(stdout);
    tester->failures++;
    if (tester->save) {
        save(tester, trial, "comp", trial->shader.source, strlen(trial->shader.source));
        save(tester, trial, "in.spv", trial->input.words, trial->input.count * sizeof(uint32_t));
    }
}

static void test_hone(Tester *tester, const Trial *trial) {
    HoneOutput output;
    Message error;
    if (!hone_is_right(tester, trial, &trial->options, &output, &error)) {
        fail(tester, trial, "", &error);
        reduce_passes(tester, trial);
        if (!tester->no_run && !spirv_opt_agrees(tester, trial, &error))
            printf("  suspect the driver, as spirv-opt's output fails too: %s\n", error.text);
    }
    tester->rewritten += output.words != NULL;
    tester->instructions_before += output.instructions_before;
    tester->instructions_after += output.instructions_after;
    for (size_t i = 0; hone_pass(i); i++)
        tester->fired[i] += output.fired_passes >> i & 1;
    hone_output_free(&output);
}

/* A shader with undefined behaviour would tend to differ between runs, or after spirv-opt. */
static void test_generator(Tester *tester, const Trial *trial) {
    Message error;
    if (!agrees(tester, trial, trial->input, &error))
        fail(tester, trial, "a second run of the same module: ", &error);
    else if (!spirv_opt_agrees(tester, trial, &error))
        fail(tester, trial, "after spirv-opt: ", &error);
}

static DebugInfo debug_info_for(uint32_t seed) {
    if (seed % 11 == 10 && !glsl_cannot_make(DEBUG_INFO_NON_SEMANTIC))
        return DEBUG_INFO_NON_SEMANTIC;
    return seed % 11 == 9 ? DEBUG_INFO_LINES : DEBUG_INFO_NONE;
}

/* glslang makes invalid SPIR-V of some expressions of specialization constants. The seed then
 * moves on to its next shader. */
static void make_shader(Tester *tester, Trial *trial) {
    unsigned minor = trial->seed % 3 ? 5 : 3; /* 1.4 changed selects, copies and interfaces */
    tester->activity = "glslang";
    for (uint64_t attempt = 0;; attempt++) {
        Message error;
        trial->shader =
            generate_shader(attempt << 32 | trial->seed, tester->size, tester->free_rounding);
        if (tester->source) {
            free(trial->shader.source);
            trial->shader.source = read_file(tester->source, NULL);
        }
        if (tester->print) { /* first, since glslang may crash on it */
            puts(trial->shader.source);
            fflush(stdout);
        }
        trial->input = glsl_compile("random.comp", trial->shader.source, minor,
                                    debug_info_for(trial->seed), &error);
        if (!trial->input.words)
            die("bad GLSL: %s", error.text);
        if (spirv_validity(trial->input, &error) == VALID_FOR_VULKAN)
            return;
        if (tester->source)
            die("glslang made an invalid module: %s", error.text);
        tester->redrawn++;
        spirv_free(&trial->input);
        free(trial->shader.source);
    }
}

static void run(void *context, size_t index) {
    Tester *tester = context;
    Trial trial = {.seed = tester->first + (uint32_t)index, .options = tester->options};
    make_shader(tester, &trial);
    choose_options(tester, &trial);
    trial.expected = execute(tester, &trial, trial.input, "the driver, on the original");
    (tester->self_check ? test_generator : test_hone)(tester, &trial);
    if ((index + 1) % PROGRESS_INTERVAL == 0)
        printf("%zu seeds, %u failed\n", index + 1, tester->failures);
    spirv_free(&trial.input);
    free(trial.shader.source);
}

static void crashed(void *context, size_t index, const char *cause) {
    Tester *tester = context;
    printf("seed %zu FAILED: %s in %s\n", tester->first + index, cause, tester->activity);
    tester->failures++;
}

static void start(void *context) {
    Tester *tester = context;
    if (tester->no_run)
        return;
    /* Lavapipe's time goes to LLVM's optimizer and to writing a cache that is never read. */
    setenv("GALLIVM_PERF", "nopt", false);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
    setenv("LP_NUM_THREADS", "0", false);
    device_open(&tester->device, NULL);
    const Gpu *gpu = &tester->device.gpu;
    if (!gpu->features12.shaderInt8 || !gpu->features.shaderInt16 || !gpu->features.shaderInt64)
        skip_all("the device lacks 8-, 16- or 64-bit integers");
}

static void finish(void *context) {
    Tester *tester = context;
    if (!tester->no_run)
        device_close(&tester->device);
}

static void print_summary(const Tester *tester) {
    printf("%u seeds, %u failed; %u shaders redrawn because glslang's output was invalid\n",
           tester->seeds, tester->failures, tester->redrawn);
    const char *obstacle = glsl_cannot_make(DEBUG_INFO_NON_SEMANTIC);
    if (obstacle)
        printf("skipped the debug information of one seed in eleven: %s\n", obstacle);
    if (tester->self_check)
        return;
    printf("%u rewritten, %zu instructions to %zu; seeds on which each pass fired:\n",
           tester->rewritten, tester->instructions_before, tester->instructions_after);
    for (size_t i = 0; hone_pass(i); i++)
        printf("%s %u%s", hone_pass(i)->name, tester->fired[i], hone_pass(i + 1) ? ", " : "\n");
}

int main(int argc, char **argv) {
    Tester *tester = allocate_shared(1, sizeof *tester);
    tester->seeds = 1;
    tester->size = 16;
    const Flag flags[] = {
        {"first", "SEED", "the first seed (0)", .number = &tester->first},
        {"seeds", "N", "how many to run (1)", .number = &tester->seeds},
        {"size", "N", "statements in a shader, roughly (16)", .number = &tester->size},
        {"print", NULL, "print each shader", .given = &tester->print},
        {"save", "FOLDER", "write each failing source, input and output there",
         .text = &tester->save},
        {"source", "FILE", "run this edited shader with the seed's values",
         .text = &tester->source},
        {"no-run", NULL, "only validate the outputs, which needs no driver",
         .given = &tester->no_run},
        {"free-rounding", NULL,
         "use floats that the driver may reassociate; a few seeds then differ",
         .given = &tester->free_rounding},
        {"self-check", NULL, "test the generator: compare with a rerun and with spirv-opt",
         .given = &tester->self_check}};
    parse_command_line(argc, argv,
                       &(Usage){"\nRuns random shaders with and without Hone, and compares them.",
                                flags, COUNT_OF(flags), false, &tester->options});
    run_isolated(&(Jobs){.count = tester->seeds,
                         .timeout_seconds = 300,
                         .context = tester,
                         .start = start,
                         .run = run,
                         .finish = finish,
                         .crashed = crashed});
    print_summary(tester);
    return tester->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
