/* Counts the machine instructions that real GPUs' compilers make, with and without Hone. */
#include "baseline.h"
#include "compilers.h"
#include "pipeline.h"

#include "optimizer/case_input.h"
#include "support/check.h"
#include "support/files.h"
#include "support/isolate.h"
#include "support/options.h"
#include "support/spirv_opt.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Side {
    ORIGINAL,
    OPTIMIZED,
    SIDES
} Side;

/* A compute module, or the modules of one folder whose names agree up to the first dot. */
typedef struct Pipeline {
    char *name;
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
    bool unspecialized, use_spirv_opt, list_all, read_sources, record;
    unsigned repeats;
    Gpu gpu;
} Bench;

static bool is_complete(const Pipeline *pipeline) {
    VkShaderStageFlags stages = pipeline->stages;
    return stages == VK_SHADER_STAGE_COMPUTE_BIT ||
           (stages & VK_SHADER_STAGE_VERTEX_BIT && stages & VK_SHADER_STAGE_FRAGMENT_BIT &&
            !(stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) ==
                !(stages & VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT));
}

static Pipeline *pipeline_for(Bench *bench, const char *path, VkShaderStageFlags stage) {
    char *name = format("%s", path), *file = basename(name);
    if (stage != VK_SHADER_STAGE_COMPUTE_BIT)
        file[strcspn(file, ".")] = '\0';
    for (Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++) {
        if (strcmp(p->name, name) == 0 && !(p->stages & stage)) {
            free(name);
            return p;
        }
    }
    bench->pipelines[bench->count] = (Pipeline){.name = name};
    return &bench->pipelines[bench->count++];
}

static void add_module(Bench *bench, const char *path, Spirv module) {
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

static void add_case(Bench *bench, const Case *test) {
    Message error;
    Spirv module = build_input(test, DEBUG_INFO_NONE, &error);
    char *name = *test->name ? format("%s: %s", test->path, test->name) : format("%s", test->path);
    if (module.words)
        add_module(bench, name, module);
    else
        printf("skipped %s: %s\n", name, error.text);
    free(name);
}

/* Returns how many modules there are. */
static size_t load(Bench *bench, char *const *roots) {
    Paths binaries = find_files(roots, "*.spv");
    Paths sources = find_files(roots, bench->read_sources ? "*.@(comp|spvasm)" : "");
    Cases cases = {0};
    for (size_t i = 0; i < sources.count; i++)
        read_cases(&cases, sources.items[i]);
    size_t count = binaries.count + cases.count;
    bench->pipelines = allocate_shared(count, sizeof *bench->pipelines);
    for (size_t i = 0; i < binaries.count; i++)
        add_module(bench, binaries.items[i], spirv_read(binaries.items[i]));
    for (size_t i = 0; i < cases.count; i++)
        add_case(bench, &cases.items[i]);
    cases_free(&cases);
    paths_free(&sources);
    paths_free(&binaries);
    return count;
}

static Spirv optimize(const Bench *bench, Spirv input) {
    Spirv result = {0};
    if (bench->use_spirv_opt) {
        spirv_opt(input, bench->options.specialize, &result);
        return result.words ? result : spirv_copy(input.words, input.count);
    }
    HoneOutput output;
    hone_optimize(input.words, input.count, &bench->options, &output);
    Spirv chosen = module_to_use(input, &output);
    result = spirv_copy(chosen.words, chosen.count);
    hone_output_free(&output);
    return result;
}

/* Returns the seconds that it took. */
static double compile_side(const Bench *bench, Pipeline *pipeline, Side side) {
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
    double seconds = cpu_seconds() - start;
    for (uint32_t i = 0; side == OPTIMIZED && i < pipeline->count; i++)
        spirv_free(&modules[i]);
    return seconds;
}

static void run(void *context, size_t job) {
    Bench *bench = context;
    Pipeline *pipeline = &bench->pipelines[job / SIDES];
    Side side = job % SIDES;
    if (!is_complete(pipeline) ||
        (side == OPTIMIZED && !pipeline->statistics[ORIGINAL].instructions))
        return;
    pipeline->seconds[side] = compile_side(bench, pipeline, side);
    for (unsigned i = 1; i < bench->repeats; i++)
        pipeline->seconds[side] =
            fmin(pipeline->seconds[side], compile_side(bench, pipeline, side));
}

static void start(void *context) {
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
    printf("%s on the %s %s\n", cause, job % SIDES == ORIGINAL ? "original" : "optimized",
           pipeline->name);
}

static void print_comparison(const Pipeline *p) {
    const Statistics *before = &p->statistics[ORIGINAL], *after = &p->statistics[OPTIMIZED];
    printf("%7lu -> %7lu instructions (%+6.1f%%), %3lu -> %3lu registers, %6.1f -> %6.1f ms  %s\n",
           before->instructions, after->instructions,
           100 * ((double)after->instructions / (double)before->instructions - 1),
           before->registers, after->registers, p->seconds[ORIGINAL] * 1e3,
           p->seconds[OPTIMIZED] * 1e3, p->name);
}

static void add_to_total(Pipeline *total, const Pipeline *pipeline) {
    total->count += pipeline->count;
    for (Side side = 0; side < SIDES; side++) {
        total->statistics[side].instructions += pipeline->statistics[side].instructions;
        total->statistics[side].registers += pipeline->statistics[side].registers;
        total->seconds[side] += pipeline->seconds[side];
    }
}

/* Returns how many pipelines compile only without the optimizer. */
static unsigned report(const Bench *bench, size_t module_count) {
    Pipeline total = {.name = "in all"};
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

/* The file and its folder, which are the same wherever the project is built. */
static const char *short_name(const char *path) {
    const char *file = strrchr(path, '/');
    const char *folder = file ? memrchr(path, '/', (size_t)(file - path)) : NULL;
    return folder ? folder + 1 : path;
}

/* Returns how many pipelines fall short of the baseline. */
static unsigned use_baseline(const Bench *bench, const char *folder, const char *gpu) {
    Counts counts = {0};
    for (const Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++) {
        Count count = {"", p->statistics[ORIGINAL].instructions,
                       p->statistics[OPTIMIZED].instructions};
        snprintf(count.name, sizeof count.name, "%s", short_name(p->name));
        if (count.with)
            add_count(&counts, count);
    }
    char *path = format("%s/%s.txt", folder, gpu);
    if (bench->record)
        record_baseline(path, counts);
    unsigned failures = check_baseline(path, counts);
    free(path);
    free(counts.items);
    return failures;
}

int main(int argc, char **argv) {
    Bench *bench = allocate_shared(1, sizeof *bench);
    const char *gpu = NULL, *baseline = NULL;
    bool is_stable = false;
    const Flag flags[] = {
        {"gpu", "NAME", "only deck, nvk, adreno or apple; or installed, for this machine's driver",
         .text = &gpu},
        {"stable", NULL, "use Debian 13's Mesa, which has deck and nvk, in place of unstable's",
         .given = &is_stable},
        {"sources", NULL, "also compile *.comp and *.spvasm, as the pass tests do",
         .given = &bench->read_sources},
        {"unspecialized", NULL, "leave specialization constants to the driver",
         .given = &bench->unspecialized},
        {"spirv-opt", NULL, "measure spirv-opt -O in Hone's place", .given = &bench->use_spirv_opt},
        {"all", NULL, "list every pipeline, not only those over 2% worse",
         .given = &bench->list_all},
        {"repeats", "N", "take the best of N creation times", .number = &bench->repeats},
        {"baseline", "FOLDER", "fail if a pipeline is worse than recorded there",
         .text = &baseline},
        {"record", NULL, "write that baseline first", .given = &bench->record}};
    const Usage usage = {"FILE|FOLDER...\nCompiles *.spv for real GPUs, without and with Hone.",
                         flags, COUNT_OF(flags), true, &bench->options};
    char **roots = parse_command_line(argc, argv, &usage);
    if (bench->record && !baseline)
        die("--record needs --baseline");
    gpu = run_on_compilers(argv, gpu, is_stable);
    bench->options.specialize = !bench->unspecialized;
    size_t module_count = load(bench, roots);
    run_isolated(&(Jobs){.count = bench->count * SIDES,
                         .timeout_seconds = 120,
                         .context = bench,
                         .start = start,
                         .run = run,
                         .finish = finish,
                         .crashed = crashed});
    unsigned failures = report(bench, module_count);
    if (baseline)
        failures += use_baseline(bench, baseline, gpu);

    for (Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++) {
        for (uint32_t i = 0; i < p->count; i++)
            spirv_free(&p->modules[i]);
        free(p->name);
    }
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
