/* Counts the machine instructions that RADV makes of a corpus's pipelines, with and without Hone.
 * RADV compiles for the chip named in RADV_FORCE_FAMILY, so no GPU is needed. */
#include "pipeline.h"

#include "support/check.h"
#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"
#include "support/spirv_opt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1.02

typedef enum Side {
    ORIGINAL,
    OPTIMIZED,
    SIDES
} Side;

/* The modules of one folder whose names agree up to the first dot. */
typedef struct Pipeline {
    const char *path;
    int name_length;
    Spirv modules[MAX_STAGES];
    uint32_t count;
    VkShaderStageFlags stages;
    Statistics statistics[SIDES];
    double seconds[SIDES];
} Pipeline;

typedef struct Bench {
    Pipeline *pipelines;
    size_t count;
    HoneOptions options;
    bool unspecialized, use_spirv_opt, list_all;
    Gpu gpu;
} Bench;

static int name_length(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return (int)(name - path + strcspn(name, "."));
}

static bool is_complete(const Pipeline *pipeline) {
    VkShaderStageFlags stages = pipeline->stages;
    return stages == VK_SHADER_STAGE_COMPUTE_BIT ||
           (stages & VK_SHADER_STAGE_VERTEX_BIT && stages & VK_SHADER_STAGE_FRAGMENT_BIT &&
            !(stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) ==
                !(stages & VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT));
}

static Pipeline *pipeline_for(Bench *bench, const char *path, VkShaderStageFlags stage) {
    int length = name_length(path);
    for (Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++)
        if (p->name_length == length && strncmp(p->path, path, (size_t)length) == 0 &&
            !(p->stages & stage) && !((p->stages | stage) & VK_SHADER_STAGE_COMPUTE_BIT))
            return p;
    bench->pipelines[bench->count] = (Pipeline){.path = path, .name_length = length};
    return &bench->pipelines[bench->count++];
}

static void add_module(Bench *bench, const char *path) {
    Spirv module = spirv_read(path);
    Message ignored;
    VkShaderStageFlags stage =
        spirv_validity(module, &ignored) < PARSABLE ? find_entry_point(module).stage : 0;
    if (!stage) {
        spirv_free(&module);
        return;
    }
    Pipeline *pipeline = pipeline_for(bench, path, stage);
    pipeline->modules[pipeline->count++] = module;
    pipeline->stages |= stage;
}

static Spirv optimize(const Bench *bench, Spirv input) {
    Spirv result = {0};
    if (bench->use_spirv_opt) {
        spirv_opt(input, bench->options.specialize, &result);
        return result.words ? result : spirv_copy(input.words, input.count);
    }
    /* The layer's two steps: at module creation, and at pipeline creation. */
    HoneOptions first_options = bench->options;
    first_options.specialize = false;
    HoneOutput first, second = {0};
    hone_optimize(input.words, input.count, &first_options, &first);
    Spirv chosen = module_to_use(input, &first);
    if (bench->options.specialize)
        hone_optimize(chosen.words, chosen.count, &bench->options, &second);
    chosen = module_to_use(chosen, &second);
    result = spirv_copy(chosen.words, chosen.count);
    hone_output_free(&first);
    hone_output_free(&second);
    return result;
}

static void run(void *context, size_t job) {
    Bench *bench = context;
    Pipeline *pipeline = &bench->pipelines[job / SIDES];
    Side side = job % SIDES;
    if (!is_complete(pipeline) ||
        (side == OPTIMIZED && !pipeline->statistics[ORIGINAL].instructions))
        return;
    Resources resources = {0};
    for (uint32_t i = 0; i < pipeline->count; i++)
        add_resources(&resources, pipeline->modules[i]);

    double start = cpu_seconds();
    Spirv modules[MAX_STAGES];
    for (uint32_t i = 0; i < pipeline->count; i++)
        modules[i] =
            side == OPTIMIZED ? optimize(bench, pipeline->modules[i]) : pipeline->modules[i];
    pipeline->statistics[side] =
        compile_pipeline(&bench->gpu, &resources, modules, pipeline->count);
    pipeline->seconds[side] = cpu_seconds() - start;
    for (uint32_t i = 0; side == OPTIMIZED && i < pipeline->count; i++)
        spirv_free(&modules[i]);
}

static void start(void *context) {
    setenv("RADV_FORCE_FAMILY", "navi21", false);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    open_compiler(&((Bench *)context)->gpu);
}

static void finish(void *context) {
    Gpu *gpu = &((Bench *)context)->gpu;
    printf("%s, %s\n", gpu->properties.deviceName, gpu->properties12.driverInfo);
    gpu_close(gpu);
}

static void crashed(void *context, size_t job, const char *cause) {
    const Pipeline *pipeline = &((Bench *)context)->pipelines[job / SIDES];
    printf("%s on the %s %.*s\n", cause, job % SIDES == ORIGINAL ? "original" : "optimized",
           pipeline->name_length, pipeline->path);
}

static void print_comparison(const Pipeline *p) {
    const Statistics *before = &p->statistics[ORIGINAL], *after = &p->statistics[OPTIMIZED];
    printf("%7llu -> %7llu instructions (%+.2f%%), %llu -> %llu VGPRs, %.1f -> %.1f ms  %.*s\n",
           (unsigned long long)before->instructions, (unsigned long long)after->instructions,
           100 * ((double)after->instructions / (double)before->instructions - 1),
           (unsigned long long)before->vector_registers,
           (unsigned long long)after->vector_registers, p->seconds[ORIGINAL] * 1e3,
           p->seconds[OPTIMIZED] * 1e3, p->name_length, p->path);
}

static void add_to_total(Pipeline *total, const Pipeline *pipeline) {
    total->count += pipeline->count;
    for (Side side = 0; side < SIDES; side++) {
        total->statistics[side].instructions += pipeline->statistics[side].instructions;
        total->statistics[side].vector_registers += pipeline->statistics[side].vector_registers;
        total->seconds[side] += pipeline->seconds[side];
    }
}

/* Returns how many pipelines compile only without the optimizer. */
static unsigned report(const Bench *bench, size_t module_count) {
    Pipeline total = {.path = "in all", .name_length = (int)strlen("in all")};
    unsigned fewer = 0, same = 0, more = 0, worse = 0, broken = 0;
    for (const Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++) {
        uint64_t before = p->statistics[ORIGINAL].instructions;
        uint64_t after = p->statistics[OPTIMIZED].instructions;
        broken += before && !after;
        if (!after)
            continue;
        add_to_total(&total, p);
        ++*(after < before ? &fewer : after == before ? &same : &more);
        bool is_worse = (double)after > (double)before * TOLERANCE;
        worse += is_worse;
        if (is_worse || bench->list_all)
            print_comparison(p);
    }
    if (total.count == 0)
        die("no pipeline was compiled");
    print_comparison(&total);
    printf("%u pipelines, of %u of the %zu modules: %u have fewer instructions, %u as many and %u "
           "more, %u of them by over 2%%; %u failed only when optimized\n",
           fewer + same + more, total.count, module_count, fewer, same, more, worse, broken);
    return broken;
}

int main(int argc, char **argv) {
    Bench *bench = allocate_shared(1, sizeof *bench);
    const Flag flags[] = {
        {"unspecialized", NULL, "leave specialization constants to the driver",
         .given = &bench->unspecialized},
        {"spirv-opt", NULL, "measure spirv-opt -O in Hone's place", .given = &bench->use_spirv_opt},
        {"all", NULL, "list every pipeline, not only those over 2% worse",
         .given = &bench->list_all}};
    const Usage usage = {"FOLDER...\nCounts RADV's machine instructions with and without Hone.",
                         flags, COUNT_OF(flags), true, &bench->options};
    Paths paths = find_files(parse_command_line(argc, argv, &usage), "*.spv");
    bench->options.specialize = !bench->unspecialized;
    bench->pipelines = allocate_shared(paths.count, sizeof *bench->pipelines);
    for (size_t i = 0; i < paths.count; i++)
        add_module(bench, paths.items[i]);
    run_isolated(&(Jobs){.count = bench->count * SIDES,
                         .timeout_seconds = 120,
                         .context = bench,
                         .start = start,
                         .run = run,
                         .finish = finish,
                         .crashed = crashed});
    unsigned broken = report(bench, paths.count);

    for (Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++)
        for (uint32_t i = 0; i < p->count; i++)
            spirv_free(&p->modules[i]);
    paths_free(&paths);
    return broken ? EXIT_FAILURE : EXIT_SUCCESS;
}
