/* A program written for release 0.2.0, which uses every function and member of its hone.h. It reads
 * shader.spv from standard input, and prints what no later release may answer otherwise. */
#include <hone.h>
#include <stdio.h>
#include <string.h>

enum {
    RELEASED_PASSES = 23,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    GUARD = 0x5a
};

#define SHOW(expression) printf("%s = %lld\n", #expression, (long long)(expression))

static uint32_t words[4096];
static size_t word_count;

/* Whether an instruction with this opcode ends in this word. */
static bool has(const HoneOutput *output, uint32_t opcode, uint32_t last) {
    for (size_t at = 5; output->words && at < output->word_count; at += output->words[at] >> 16)
        if ((output->words[at] & 0xffff) == opcode &&
            output->words[at + (output->words[at] >> 16) - 1] == last)
            return true;
    return false;
}

static void show_constants(void) {
    printf("limits %u %u %u %u\n", HONE_MAX_WORDS, HONE_MAX_ID_BOUND, HONE_MAX_NESTING,
           HONE_MAX_PUSH_WORDS);
    printf("results %d %d %d %d %d %d\n", HONE_SUCCESS, HONE_ERROR_MALFORMED,
           HONE_ERROR_UNSUPPORTED, HONE_ERROR_LIMIT, HONE_ERROR_OUT_OF_MEMORY, HONE_ERROR_ARGUMENT);
    printf("levels %d %d %d\n", HONE_LEVEL_SAFE, HONE_LEVEL_OFF, HONE_LEVEL_FAST);
    printf("scalars %d %d %d %d\n", HONE_SCALAR_BOOL, HONE_SCALAR_SIGNED, HONE_SCALAR_UNSIGNED,
           HONE_SCALAR_FLOAT);
    printf("stages %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", HONE_STAGE_ANY,
           HONE_STAGE_VERTEX, HONE_STAGE_TESSELLATION_CONTROL, HONE_STAGE_TESSELLATION_EVALUATION,
           HONE_STAGE_GEOMETRY, HONE_STAGE_FRAGMENT, HONE_STAGE_COMPUTE, HONE_STAGE_TASK,
           HONE_STAGE_MESH, HONE_STAGE_RAY_GENERATION, HONE_STAGE_INTERSECTION, HONE_STAGE_ANY_HIT,
           HONE_STAGE_CLOSEST_HIT, HONE_STAGE_MISS, HONE_STAGE_CALLABLE);
    unsigned char version = (unsigned char)hone_version()[0];
    SHOW(version >= '0' && version <= '9');
}

static void show_passes(void) {
    for (size_t i = 0; i < RELEASED_PASSES; i++) {
        const HonePass *pass = hone_pass(i);
        printf("pass %zu %s %s, described %d, named %d, active %d\n", i, pass->name, pass->level,
               *pass->description != 0, hone_pass_named(pass->name) == (HonePassSet)1 << i,
               (int)(hone_active_passes(NULL) >> i & 1));
    }
    HoneOptions options = {.level = HONE_LEVEL_OFF};
    printf("unknown %s\n", hone_select_passes(&options, "fold nonsense"));
    SHOW(hone_select_passes(&options, "+Replicate, ssa -inline") == NULL);
    SHOW(options.enabled_passes);
    SHOW(options.disabled_passes);
    SHOW(hone_active_passes(&options));
}

static void show_interface(void) {
    struct {
        HoneInterface interface;
        unsigned char after;
    } guarded;
    memset(&guarded, GUARD, sizeof guarded);
    HoneInterface *interface = &guarded.interface;
    SHOW(hone_inspect(words, word_count, interface));
    SHOW(interface->entry_point_count);
    for (size_t i = 0; i < interface->spec_constant_count; i++) {
        HoneSpecConstant constant = interface->spec_constants[i];
        printf("constant %u: kind %d, %u bits, default %llx\n", (unsigned)constant.id,
               (int)constant.kind, (unsigned)constant.width,
               (unsigned long long)constant.default_bits);
    }
    hone_interface_free(interface);
    SHOW(guarded.after == GUARD);
}

static void show_optimization(const char *title, const HoneOptions *options, size_t count) {
    struct {
        HoneOutput output;
        unsigned char after;
    } guarded;
    memset(&guarded, GUARD, sizeof guarded);
    HoneOutput *output = &guarded.output;
    printf("%s: result %d", title, (int)hone_optimize(words, count, options, output));
    printf(", words %d, reason %d, before %u, fewer after %d, ssa fired %d\n",
           output->words != NULL, *output->reason != 0, (unsigned)output->instructions_before,
           output->instructions_after < output->instructions_before,
           (output->fired_passes & hone_pass_named("ssa")) != 0);
    printf("  memory counted %d, decisive %llx, shaping %llx\n",
           output->peak_memory >= output->word_count * sizeof *words,
           (unsigned long long)output->decisive_push_words,
           (unsigned long long)output->float_shaping_push_words);
    printf("  STEP open %d, 4321 baked %d, 98765 baked %d\n", has(output, OP_SPEC_CONSTANT, 5),
           has(output, OP_CONSTANT, 4321), has(output, OP_CONSTANT, 98765));
    hone_output_free(output);
    printf("  emptied %d, within bounds %d\n", !output->words, guarded.after == GUARD);
}

int main(void) {
    word_count = fread(words, sizeof *words, sizeof words / sizeof *words, stdin);
    show_constants();
    show_passes();
    show_interface();
    const HoneSpecValue step = {.id = 2, .bits = 4321};
    const uint32_t push[] = {0, 98765};
    const struct {
        const char *title;
        HoneOptions options;
    } requests[] = {{"zeroed", {.level = HONE_LEVEL_SAFE}},
                    {"off", {.level = HONE_LEVEL_OFF}},
                    {"fast", {.level = HONE_LEVEL_FAST}},
                    {"only ssa", {.level = HONE_LEVEL_OFF, .enabled_passes = 1 << 12}},
                    {"defaults baked", {.specialize = true}},
                    {"a value", {.spec_values = &step, .spec_value_count = 1}},
                    {"an entry point", {.entry_point = "main", .stage = HONE_STAGE_COMPUTE}},
                    {"another stage", {.entry_point = "main", .stage = HONE_STAGE_VERTEX}},
                    {"decisive words", {.find_decisive_push_words = true}},
                    {"a push constant", {.baked_push_words = 2, .push_words = push}}};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        show_optimization(requests[i].title, &requests[i].options, word_count);
    show_optimization("no options", NULL, word_count);
    show_optimization("truncated", NULL, 3);
    return 0;
}
