/* Runs random shaders on a driver with and without Hone, and compares what they write or draw. */
#include "trial.h"

#include "support/files.h"
#include "support/glsl.h"
#include "support/isolate.h"
#include "support/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PROGRESS_INTERVAL 1000

static const char *const topic_names[TOPIC_COUNT] = {
    [GENERAL] = "general",     [DESCRIPTORS] = "descriptors", [SUBGROUPS] = "subgroups",
    [CHECKED_LOOPS] = "loops", [RANGES] = "ranges",           [ZEROING] = "zeroing",
    [NESTS] = "nests",         [PICTURES] = "pictures",       [ASSEMBLY] = "assembly"};

typedef struct Tester {
    HoneOptions options;
    Recipe recipe;
    unsigned first, seeds;
    bool print, self_check, no_run;
    const char *save, *source;

    Rig rig;
    Trial trial;
    uint64_t draw; /* what the trial's shader was generated from */
    bool has_failed;
    unsigned failures, redrawn, rewritten, fired[64], topics[TOPIC_COUNT];
    size_t instructions_before, instructions_after;
} Tester;

/* As SEED.comp, and SEED.comp.in.spv and the like. */
static void save(const Tester *tester, unsigned stage, const char *suffix, const void *bytes,
                 size_t size) {
    if (!tester->save || !bytes)
        return;
    mkdir(tester->save, 0777);
    char *path = format("%s/%u%s%s", tester->save, tester->trial.seed,
                        strchr(tester->trial.shader.file_names[stage], '.'), suffix);
    write_file(path, bytes, size);
    free(path);
}

static bool fails_without(Tester *tester, HonePassSet disabled, bool keep) {
    Outputs outputs;
    Message ignored;
    bool fails = !hone_is_right(&tester->trial, disabled, &outputs, &ignored);
    for (unsigned i = 0; keep && i < MAX_STAGES; i++)
        save(tester, i, ".out.spv", outputs.stages[i].words,
             outputs.stages[i].word_count * sizeof(uint32_t));
    outputs_free(&outputs);
    return fails;
}

static void print_guarded(const char *lead, HoneWordValue value) {
    if (value.address.set == HONE_PUSH_CONSTANTS)
        printf("%spush", lead);
    else
        printf("%s%u.%u", lead, value.address.set, value.address.binding);
    printf("+%u=%#x", value.address.offset, value.bits);
}

/* Prints a set of passes that still fails, from which no single one can be dropped. */
static void reduce_passes(Tester *tester) {
    const HoneOptions *options = &tester->trial.options;
    HonePassSet active = hone_active_passes(options), disabled = 0;
    for (size_t i = 0; hone_pass(i); i++)
        if (active >> i & 1 && fails_without(tester, disabled | (HonePassSet)1 << i, false))
            disabled |= (HonePassSet)1 << i;
    fails_without(tester, disabled, true);

    printf("  passes needed:%s", disabled == active ? " none" : "");
    for (size_t i = 0; hone_pass(i); i++)
        if ((active & ~disabled) >> i & 1)
            printf(" %s", hone_pass(i)->name);
    for (size_t i = 0; i < options->spec_value_count; i++)
        printf(" --spec %u=%#llx", options->spec_values[i].id,
               (unsigned long long)options->spec_values[i].bits);
    for (unsigned i = 0; i < PUSH_WORDS; i++)
        if (options->baked_push_words >> i & 1)
            printf(" --push %u=%#x", 4 * i, options->push_words[i]);
    for (size_t i = 0; i < options->guard_count; i++)
        for (size_t k = 0; k < options->guards[i].value_count; k++)
            print_guarded(k ? "," : " --guard ", options->guards[i].values[k]);
    if (options->entry_point)
        printf(" --entry %s", options->entry_point);
    puts(options->specialize ? " (specialized)" : "");
}

static void fail(Tester *tester, const char *what, const char *how) {
    const Trial *trial = &tester->trial;
    printf("seed %u FAILED: %s%s\n", trial->seed, what, how);
    fflush(stdout);
    tester->failures++;
    tester->has_failed = true;
    for (unsigned i = 0; i < trial->shader.stage_count; i++) {
        save(tester, i, "", trial->shader.sources[i], strlen(trial->shader.sources[i]));
        save(tester, i, ".in.spv", trial->inputs[i].words,
             trial->inputs[i].count * sizeof(uint32_t));
    }
}

/* spirv-opt forwards copies past descriptor indices, and is then wrong itself. It also chooses
 * values for unset variables. */
static bool has_second_opinion(const Tester *tester) {
    return !(tester->trial.shader.topics & (1u << DESCRIPTORS | 1u << ASSEMBLY));
}

static void test_hone(Tester *tester) {
    Outputs outputs;
    Message error;
    if (!hone_is_right(&tester->trial, 0, &outputs, &error)) {
        fail(tester, "", error.text);
        reduce_passes(tester);
        if (!tester->no_run && has_second_opinion(tester) &&
            !spirv_opt_agrees(&tester->trial, &error))
            printf("  suspect the driver, as spirv-opt's output fails too: %s\n", error.text);
    }
    HonePassSet fired = 0;
    for (const HoneOutput *o = outputs.stages; o < outputs.stages + MAX_STAGES; o++) {
        tester->rewritten += o->words != NULL;
        tester->instructions_before += o->instructions_before;
        tester->instructions_after += o->instructions_after;
        fired |= o->fired_passes;
    }
    for (size_t i = 0; hone_pass(i); i++)
        tester->fired[i] += fired >> i & 1;
    outputs_free(&outputs);
}

static void test_generator(Tester *tester) {
    Message error;
    if (!original_agrees(&tester->trial, &error))
        fail(tester, "a second run, with undefined values poisoned: ", error.text);
    else if (has_second_opinion(tester) && !spirv_opt_agrees(&tester->trial, &error))
        fail(tester, "after spirv-opt: ", error.text);
}

static void use_edited_source(Shader *shader, const char *path) {
    const char *ending = strrchr(path, '.');
    for (unsigned i = 0; ending && i < shader->stage_count; i++) {
        if (strcmp(ending, strchr(shader->file_names[i], '.')) == 0) {
            free(shader->sources[i]);
            shader->sources[i] = read_file(path, NULL);
            return;
        }
    }
    die("%s does not end in the name of a stage that this seed has", path);
}

/* glslang makes invalid SPIR-V of some expressions of specialization constants. The seed then
 * moves on to its next shader. */
static void make_shader(Tester *tester) {
    Trial *trial = &tester->trial;
    for (tester->draw = trial->seed;; tester->draw += UINT64_C(1) << 32) {
        trial->shader = generate_shader(tester->draw, tester->recipe);
        if (tester->source)
            use_edited_source(&trial->shader, tester->source);
        /* First, since glslang may crash on it. */
        for (unsigned i = 0; tester->print && i < trial->shader.stage_count; i++)
            puts(trial->shader.sources[i]);
        fflush(stdout);
        Message error;
        if (trial_compile(trial, &error))
            return;
        if (tester->source)
            die("glslang made an invalid module: %s", error.text);
        tester->redrawn++;
    }
}

static void run(void *context, size_t index) {
    Tester *tester = context;
    tester->has_failed = false;
    tester->trial = (Trial){.rig = tester->no_run ? NULL : &tester->rig,
                            .seed = tester->first + (uint32_t)index,
                            .options = tester->options,
                            .activity = "the generator"};
    tester->trial.options.has_robust_buffers = tester->trial.seed % 3 == 0;
    tester->trial.options.is_for_cpu = tester->trial.seed % 5 < 3;
    make_shader(tester);
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        tester->topics[topic] += tester->trial.shader.topics >> topic & 1;
    trial_start(&tester->trial, !tester->recipe.rounds_freely);
    (tester->self_check ? test_generator : test_hone)(tester);
    if ((index + 1) % PROGRESS_INTERVAL == 0)
        printf("%zu seeds, %u failed\n", index + 1, tester->failures);
    trial_free(&tester->trial);
}

/* What the worker allocated is gone, so the sources are made again to be saved. */
static void crashed(void *context, size_t index, const char *cause) {
    Tester *tester = context;
    Trial *trial = &tester->trial;
    char *what = format("%s in ", cause);
    (void)index;
    if (tester->has_failed) {
        printf("  and then: %s%s\n", what, trial->activity);
    } else {
        memset(trial->inputs, 0, sizeof trial->inputs);
        bool was_made = trial->shader.stage_count && !tester->source;
        trial->shader = was_made ? generate_shader(tester->draw, tester->recipe) : (Shader){0};
        fail(tester, what, trial->activity);
        trial_free(trial);
    }
    free(what);
}

static void start(void *context) {
    Tester *tester = context;
    if (!tester->no_run)
        rig_open(&tester->rig);
    tester->recipe.indexes_freely = tester->no_run || rig_indexes_freely(&tester->rig);
}

static void finish(void *context) {
    Tester *tester = context;
    if (!tester->no_run)
        rig_close(&tester->rig);
}

static void print_summary(const Tester *tester) {
    printf("%u seeds, %u failed; %u shaders redrawn because glslang's output was invalid\n",
           tester->seeds, tester->failures, tester->redrawn);
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        printf("%s %u%s", topic_names[topic], tester->topics[topic],
               topic + 1 < TOPIC_COUNT ? ", " : "\n");
    const char *obstacle = glsl_cannot_make(DEBUG_INFO_NON_SEMANTIC);
    if (obstacle)
        printf("skipped the debug information of one seed in eleven: %s\n", obstacle);
    if (!tester->recipe.indexes_freely)
        puts("skipped NonUniform indices and dynamic ones into images: the driver lacks them");
    if (tester->self_check)
        return;
    printf("%u rewritten, %zu instructions to %zu; seeds on which each pass fired:\n",
           tester->rewritten, tester->instructions_before, tester->instructions_after);
    for (size_t i = 0; hone_pass(i); i++)
        printf("%s %u%s", hone_pass(i)->name, tester->fired[i], hone_pass(i + 1) ? ", " : "\n");
}

static unsigned parse_topics(const char *list) {
    unsigned topics = 0;
    char *copy = format("%s", list);
    for (char *name = strtok(copy, ", "); name; name = strtok(NULL, ", ")) {
        Topic topic = 0;
        while (topic < TOPIC_COUNT && strcmp(name, topic_names[topic]) != 0)
            topic++;
        if (topic == TOPIC_COUNT)
            die("no such topic: %s", name);
        topics |= 1u << topic;
    }
    free(copy);
    if (topics > 1u << ASSEMBLY)
        die("assembly goes with no other topic");
    return topics;
}

int main(int argc, char **argv) {
    Tester *tester = allocate_shared(1, sizeof *tester);
    tester->seeds = 1;
    tester->recipe.size = 12;
    const char *topics = "";
    const Flag flags[] = {
        {"first", "SEED", "the first seed (0)", .number = &tester->first},
        {"seeds", "N", "how many to run (1)", .number = &tester->seeds},
        {"size", "N", "statements in a shader, roughly (12)", .number = &tester->recipe.size},
        {"topics", "A,B",
         "of general, descriptors, subgroups, loops, nests, ranges, zeroing, pictures; or assembly",
         .text = &topics},
        {"print", NULL, "print each shader", .given = &tester->print},
        {"save", "FOLDER", "write each failing source, input and output there",
         .text = &tester->save},
        {"source", "FILE", "run this edited shader with the seed's values",
         .text = &tester->source},
        {"no-run", NULL, "only validate the outputs, which needs no driver",
         .given = &tester->no_run},
        {"free-rounding", NULL,
         "use floats that the driver may reassociate; a few seeds then differ",
         .given = &tester->recipe.rounds_freely},
        {"self-check", NULL, "test the generator: compare with a rerun and with spirv-opt",
         .given = &tester->self_check}};
    parse_command_line(argc, argv,
                       &(Usage){"\nRuns random shaders with and without Hone, and compares them.",
                                flags, COUNT_OF(flags), false, &tester->options});
    tester->recipe.topics = parse_topics(topics);
    run_isolated(&(Jobs){.count = tester->seeds,
                         .timeout_seconds = 60,
                         .context = tester,
                         .start = start,
                         .run = run,
                         .finish = finish,
                         .crashed = crashed});
    print_summary(tester);
    return tester->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
