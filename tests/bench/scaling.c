/* How Hone's time and memory grow when a module grows tenfold along one dimension. */
#include "shapes.h"
#include "targets.h"

#include "support/check.h"
#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"

#include <math.h>
#include <stdlib.h>

#define GROWTH 10
#define ALLOWED_GROWTH 15
#define ROUNDS 7
/* The validator is quadratic in most shapes. */
#define VALIDATED_SIZE 40

typedef struct Scaling {
    HoneOptions options;
    bool validate;
    const Shape *only;
    const char *save;
    unsigned failures, misses;
} Scaling;

typedef struct Cost {
    double seconds, memory;
    double instructions_kept;
    bool overgrown;
    Message refusal;
} Cost;

static void measure(const Scaling *scaling, Spirv module, Cost *cost) {
    HoneOutput output;
    double start = cpu_seconds();
    HoneResult result = hone_optimize(module.words, module.count, &scaling->options, &output);
    cost->seconds = fmin(cost->seconds, cpu_seconds() - start);
    cost->memory = (double)output.peak_memory;
    cost->instructions_kept = (double)spirv_count_instructions(module_to_use(module, &output)) /
                              (double)spirv_count_instructions(module);
    cost->overgrown = !is_within_growth_limit(module, module_to_use(module, &output));
    if (result != HONE_SUCCESS)
        set_message(&cost->refusal, "  refused: %s", output.reason);
    hone_output_free(&output);
}

static void compare_sizes(Scaling *scaling, const Shape *shape) {
    Spirv small_module = build_shape(shape, shape->size);
    Spirv large_module = build_shape(shape, shape->size * GROWTH);
    if (scaling->save) {
        char *path = format("%s/%s.spv", scaling->save, shape->name);
        spirv_write(path, large_module);
        free(path);
    }
    Cost small = {.seconds = INFINITY}, large = small;
    for (int round = 0; round < ROUNDS; round++) {
        measure(scaling, small_module, &small);
        measure(scaling, large_module, &large);
    }
    double bytes = (double)large_module.count * sizeof *large_module.words;
    double time = large.seconds / small.seconds, memory = large.memory / small.memory;
    bool missed = time > ALLOWED_GROWTH || memory > ALLOWED_GROWTH ||
                  large.memory > memory_target(bytes) || large.overgrown;
    scaling->misses += missed;
    printf("%-20s %7u %9.2f %7.1f %7.1f %9.1f %11.1f %7.3f%s%s\n", shape->name,
           shape->size * GROWTH, large.seconds * 1e3, bytes / 1e6 / large.seconds, time, memory,
           large.memory / bytes, large.instructions_kept, missed ? "  MISSED" : "",
           large.refusal.text);
    spirv_free(&small_module);
    spirv_free(&large_module);
}

static void fail(void *context, size_t index, const char *cause) {
    Scaling *scaling = context;
    printf("%-20s FAILED: %s\n", shapes[index].name, cause);
    scaling->failures++;
}

static void validate(Scaling *scaling, size_t index) {
    Spirv module = build_shape(&shapes[index], VALIDATED_SIZE);
    HoneOutput output;
    Message error;
    if (hone_optimize(module.words, module.count, &scaling->options, &output) != HONE_SUCCESS)
        fail(scaling, index, output.reason);
    else if (spirv_validity(module, &error) != VALID_FOR_VULKAN ||
             !check_output(module, &scaling->options, &output, &error))
        fail(scaling, index, error.text);
    hone_output_free(&output);
    spirv_free(&module);
}

static void run(void *context, size_t index) {
    Scaling *scaling = context;
    if (scaling->only && scaling->only != &shapes[index])
        return;
    if (scaling->validate)
        validate(scaling, index);
    else
        compare_sizes(scaling, &shapes[index]);
}

int main(int argc, char **argv) {
    Scaling *scaling = allocate_shared(1, sizeof *scaling);
    const char *only = NULL;
    const Flag flags[] = {
        {"specialize", NULL, "optimize as at pipeline creation",
         .given = &scaling->options.specialize},
        {"only", "SHAPE", "run one shape", .text = &only},
        {"save", "FOLDER", "write the large modules there", .text = &scaling->save},
        {"validate", NULL, "check the output for a small size instead",
         .given = &scaling->validate}};
    parse_command_line(argc, argv,
                       &(Usage){"\nMeasures Hone on modules of one size and of ten times that.",
                                flags, COUNT_OF(flags), false, &scaling->options});
    scaling->only = only ? shape_named(only) : NULL;
    if (!scaling->validate)
        printf("%-20s %7s %9s %7s %7s %9s %11s %7s\n", "shape", "size", "CPU ms", "MB/s", "time x",
               "memory x", "peak/input", "out/in");
    run_isolated(&(Jobs){.count = shape_count,
                         .timeout_seconds = 60,
                         .context = scaling,
                         .run = run,
                         .crashed = fail});
    if (!scaling->validate)
        printf("%u missed the targets: %d times the time and memory, memory of %s, an output of "
               "three times the input plus 128 KB\n",
               scaling->misses, ALLOWED_GROWTH, MEMORY_TARGET_TEXT);
    return scaling->failures || scaling->misses ? EXIT_FAILURE : EXIT_SUCCESS;
}
