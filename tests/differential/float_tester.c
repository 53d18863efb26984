/* Runs random float chains through the layer at its default settings and without it. A depth must
 * keep its bits. Another float may move only where the layer's log claims a gain. */
#include "depth.h"
#include "execution/layered.h"
#include "float_chains.h"
#include "support/files.h"
#include "support/glsl.h"
#include "support/isolate.h"
#include "support/options.h"

#include <stdlib.h>
#include <string.h>

/* What the driver got, from the least worth to the most. */
typedef enum Outcome {
    ORIGINAL,
    GAINS_NOTHING,
    COMPILES_SOONER,
    RUNS_FASTER,
    OUTCOME_COUNT
} Outcome;

static const char *const outcome_names[OUTCOME_COUNT] = {"original", "gains nothing",
                                                         "compiles sooner", "runs faster"};

typedef struct Tally {
    unsigned shaders[OUTCOME_COUNT], moved[OUTCOME_COUNT];
} Tally;

typedef struct Tester {
    unsigned first, seeds;
    bool print;
    Device plain;
    Layered layered;
    Tally vertex, compute;
    unsigned agreeing_pairs, failures;
} Tester;

/* Reads the log's lines since the last call. */
static Outcome logged_outcome(Tester *tester) {
    Outcome outcome = ORIGINAL;
    bool is_unused = false;
    clearerr(tester->layered.log);
    for (char line[1024]; fgets(line, sizeof line, tester->layered.log);) {
        if (tester->print)
            printf("// %s", line);
        is_unused |= strstr(line, "pipeline has the original") != NULL;
        if (outcome == ORIGINAL && strstr(line, " rewritten: "))
            outcome = GAINS_NOTHING;
        for (Outcome gain = COMPILES_SOONER; gain < OUTCOME_COUNT; gain++)
            if (gain > outcome && strstr(line, outcome_names[gain]))
                outcome = gain;
    }
    return is_unused ? ORIGINAL : outcome;
}

static void fail(Tester *tester, unsigned seed, const char *what, const char *why) {
    printf("seed %u failed: %s: %s\n", seed, what, why);
    tester->failures++;
}

static Words execute(Device *device, unsigned seed, ChainUse use, Spirv module) {
    uint32_t values[CHAIN_SPEC_CONSTANTS];
    chain_spec_values(seed, values);
    GpuSpecialization storage;
    const VkSpecializationInfo *info = gpu_specialize(&storage, values, CHAIN_SPEC_CONSTANTS);
    return use == CHAIN_IN_COMPUTE ? device_run(device, module, info, NULL, 0)
                                   : draw_depths(device, module, info);
}

/* Returns what the shader gives without Hone. */
static Words compare(Tester *tester, unsigned seed, ChainUse use) {
    static const char *const names[] = {"prepass.vert", "main_pass.vert", "chain.comp"};
    char *source = chain_source(seed, use);
    if (tester->print)
        printf("// seed %u, %s\n%s", seed, names[use], source);
    Spirv module = glsl_must_compile(names[use], source, 3, DEBUG_INFO_NONE);
    Words expected = execute(&tester->plain, seed, use, module);
    Words actual = execute(&tester->layered.device, seed, use, module);
    spirv_free(&module);
    free(source);

    Outcome outcome = logged_outcome(tester);
    Message difference;
    bool has_moved = !same_words(&expected, &actual, &difference);
    Tally *tally = use == CHAIN_IN_COMPUTE ? &tester->compute : &tester->vertex;
    tally->shaders[outcome]++;
    tally->moved[outcome] += has_moved;
    if (has_moved && (use != CHAIN_IN_COMPUTE || outcome < COMPILES_SOONER))
        fail(tester, seed, names[use], difference.text);
    if (atomic_exchange(&tester->layered.device.gpu.validation_errors, 0))
        fail(tester, seed, names[use], "the validation layer reported errors");
    return expected;
}

/* If each pass keeps its own depths, a pair that agrees does so whichever of them Hone sees. */
static void run_seed(void *context, size_t index) {
    Tester *tester = context;
    unsigned seed = tester->first + (unsigned)index;
    Words prepass = compare(tester, seed, CHAIN_IN_PREPASS);
    Words main_pass = compare(tester, seed, CHAIN_IN_MAIN_PASS);
    tester->agreeing_pairs += memcmp(&prepass, &main_pass, sizeof prepass) == 0;
    compare(tester, seed, CHAIN_IN_COMPUTE);
}

static void start(void *context) {
    Tester *tester = context;
    /* Otherwise the driver would have the original already, and the layer would use that. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    setenv("__GL_SHADER_DISK_CACHE", "0", true);
    device_open(&tester->plain, NULL);
    layered_open(&tester->layered,
                 (LayerChoice){.level = "safe", .passes = "", .specialize = true});
}

static void finish(void *context) {
    Tester *tester = context;
    layered_close(&tester->layered);
    device_close(&tester->plain);
}

static void crashed(void *context, size_t index, const char *cause) {
    Tester *tester = context;
    fail(tester, tester->first + (unsigned)index, "crashed", cause);
}

static void print_tally(const char *stage, const Tally *tally) {
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        printf("%s, %s: %u shaders, %u moved a bit\n", stage, outcome_names[outcome],
               tally->shaders[outcome], tally->moved[outcome]);
}

int main(int argc, char **argv) {
    Tester *tester = allocate_shared(1, sizeof *tester);
    tester->seeds = 1;
    const Flag flags[] = {
        {"first", "SEED", "the first seed (0)", .number = &tester->first},
        {"seeds", "N", "how many to run, of three shaders each (1)", .number = &tester->seeds},
        {"print", NULL, "print each shader, and the layer's log", .given = &tester->print}};
    parse_command_line(argc, argv,
                       &(Usage){"\nCompares random depths and floats with and without the layer.",
                                flags, COUNT_OF(flags), false, NULL});
    run_isolated(&(Jobs){.count = tester->seeds,
                         .timeout_seconds = 60,
                         .context = tester,
                         .start = start,
                         .run = run_seed,
                         .finish = finish,
                         .crashed = crashed});
    printf("%u seeds, %u failures; %u depth pairs agree without Hone\n", tester->seeds,
           tester->failures, tester->agreeing_pairs);
    print_tally("vertex", &tester->vertex);
    print_tally("compute", &tester->compute);
    return tester->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
