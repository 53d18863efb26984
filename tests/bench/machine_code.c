/* What real GPUs' compilers make of shaders, with and without Hone. */
#include "baseline.h"
#include "compilers.h"
#include "pipeline.h"

#include "optimizer/case_input.h"
#include "os/files.h"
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
    REFERENCE, /* the original, or what Hone makes of it with other passes */
    OPTIMIZED,
    SIDES
} Side;

/* A compute module, or the modules of one folder whose names agree up to the first dot. */
typedef struct Pipeline {
    char *name;
    Spirv modules[MAX_STAGES];
    Guards *guards[MAX_STAGES]; /* or NULL */
    uint32_t count;
    VkShaderStageFlags stages;
    Statistics statistics[SIDES];
    double seconds[SIDES];
} Pipeline;

typedef struct Bench {
    Pipeline *pipelines;
    size_t count;
    HoneOptions options[SIDES];
    const char *reference_passes; /* NULL if the reference is the original */
    bool unspecialized, use_spirv_opt, list_all, read_sources, record, only_loops, only_changed;
    bool reads_guards, is_as_layer;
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

static Guards *read_guard_beside(const char *module_path) {
    char *path = format("%s.guard", module_path);
    Guards *guards = NULL;
    if (os_exists(path)) {
        char *text = read_file(path, NULL);
        guards = allocate(1, sizeof *guards);
        const char *mistake = guards_read(guards, text_of(text));
        if (mistake)
            die("%s: %s", path, mistake);
        free(text);
    }
    free(path);
    return guards;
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
    if (bench->reads_guards)
        pipeline->guards[pipeline->count] = read_guard_beside(path);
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

/* The caller frees it. */
static Spirv module_for(const Bench *bench, Side side, const Pipeline *pipeline, uint32_t stage) {
    Spirv input = pipeline->modules[stage];
    if (side == REFERENCE && !bench->reference_passes)
        return spirv_copy(input.words, input.count);
    Spirv result = {0};
    if (side == OPTIMIZED && bench->use_spirv_opt) {
        spirv_opt(input, bench->options[side].specialize, &result);
        return result.words ? result : spirv_copy(input.words, input.count);
    }
    HoneOptions options = bench->options[side];
    HoneGuard views[HONE_MAX_GUARDS];
    if (pipeline->guards[stage])
        guards_lend(pipeline->guards[stage], views, &options);
    options.keeps_positions = options.find_worth = bench->is_as_layer;
    HoneOutput output;
    hone_optimize(input.words, input.count, &options, &output);
    if (output.worth == HONE_WORTH_NOTHING && output.has_free_floats) {
        hone_output_free(&output);
        options.disabled_passes |= ~hone_in_place_passes();
        options.specialize = false;
        hone_optimize(input.words, input.count, &options, &output);
    }
    Spirv chosen = module_to_use(input, &output);
    result = spirv_copy(chosen.words, chosen.count);
    hone_output_free(&output);
    return result;
}

static bool sides_differ(const Bench *bench, const Pipeline *pipeline, uint32_t stage) {
    Spirv a = module_for(bench, REFERENCE, pipeline, stage);
    Spirv b = module_for(bench, OPTIMIZED, pipeline, stage);
    bool differ = a.count != b.count || memcmp(a.words, b.words, a.count * sizeof *a.words) != 0;
    spirv_free(&a);
    spirv_free(&b);
    return differ;
}

static bool is_wanted(const Bench *bench, const Pipeline *pipeline) {
    for (uint32_t i = 0; i < pipeline->count; i++)
        if ((!bench->only_loops || has_loop(pipeline->modules[i])) &&
            (!bench->only_changed || sides_differ(bench, pipeline, i)))
            return is_complete(pipeline);
    return false;
}

/* Returns the seconds that it took. */
static double compile_side(const Bench *bench, Pipeline *pipeline, Side side) {
    Resources resources = {0};
    for (uint32_t i = 0; i < pipeline->count; i++)
        add_resources(&resources, pipeline->modules[i]);

    double start = cpu_seconds();
    Spirv modules[MAX_STAGES];
    for (uint32_t i = 0; i < pipeline->count; i++)
        modules[i] = module_for(bench, side, pipeline, i);
    pipeline->statistics[side] =
        compile_pipeline(&bench->gpu, &resources, modules, pipeline->count);
    double seconds = cpu_seconds() - start;
    for (uint32_t i = 0; i < pipeline->count; i++)
        spirv_free(&modules[i]);
    return seconds;
}

static void run(void *context, size_t job) {
    Bench *bench = context;
    Pipeline *pipeline = &bench->pipelines[job / SIDES];
    Side side = job % SIDES;
    if (side == REFERENCE ? !is_wanted(bench, pipeline)
                          : !pipeline->statistics[REFERENCE].instructions)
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
    printf("%s on the %s %s\n", cause, job % SIDES == REFERENCE ? "reference" : "optimized",
           pipeline->name);
}

static double ratio(unsigned long before, unsigned long after) {
    return (double)after / (double)before;
}

typedef enum Loss {
    MORE_INSTRUCTIONS,
    MORE_COST,
    LESS_OCCUPANCY,
    LOSSES
} Loss;

static const char *const loss_names[LOSSES] = {"LONGER", "COSTLIER", "LESS-OCCUPANCY"};

static bool has_loss(const Pipeline *p, Loss loss) {
    const Statistics *before = &p->statistics[REFERENCE], *after = &p->statistics[OPTIMIZED];
    if (loss == MORE_INSTRUCTIONS)
        return ratio(before->instructions, after->instructions) > TOLERANCE;
    if (loss == MORE_COST)
        return ratio(before->cost, after->cost) > TOLERANCE;
    return after->occupancy < before->occupancy;
}

static void print_comparison(const Pipeline *p) {
    const Statistics *before = &p->statistics[REFERENCE], *after = &p->statistics[OPTIMIZED];
    printf("%7lu -> %7lu instructions (%+6.1f%%), %8lu -> %8lu cost (%+6.1f%%), "
           "%3lu -> %3lu registers, %4lu -> %4lu occupancy, %6.1f -> %6.1f ms  %s",
           before->instructions, after->instructions,
           100 * (ratio(before->instructions, after->instructions) - 1), before->cost, after->cost,
           100 * (ratio(before->cost, after->cost) - 1), before->registers, after->registers,
           before->occupancy, after->occupancy, p->seconds[REFERENCE] * 1e3,
           p->seconds[OPTIMIZED] * 1e3, p->name);
    for (Loss loss = 0; loss < LOSSES; loss++)
        if (has_loss(p, loss))
            printf(" %s", loss_names[loss]);
    putchar('\n');
}

typedef struct Summary {
    Pipeline total;
    unsigned count, fewer, more, losses[LOSSES];
    double log_cost;
} Summary;

/* Returns whether the pipeline loses anything. */
static bool add_to_summary(Summary *summary, const Pipeline *p) {
    summary->count++;
    summary->total.count += p->count;
    for (Side side = 0; side < SIDES; side++) {
        Statistics *total = &summary->total.statistics[side];
        total->instructions += p->statistics[side].instructions;
        total->registers += p->statistics[side].registers;
        total->cost += p->statistics[side].cost;
        total->occupancy += p->statistics[side].occupancy;
        summary->total.seconds[side] += p->seconds[side];
    }
    const Statistics *before = &p->statistics[REFERENCE], *after = &p->statistics[OPTIMIZED];
    summary->fewer += after->instructions < before->instructions;
    summary->more += after->instructions > before->instructions;
    summary->log_cost += log(ratio(before->cost, after->cost));
    bool loses = false;
    for (Loss loss = 0; loss < LOSSES; loss++) {
        summary->losses[loss] += has_loss(p, loss);
        loses |= has_loss(p, loss);
    }
    return loses;
}

/* Returns how many pipelines compile only as the reference. */
static unsigned summarize(const Bench *bench, size_t module_count) {
    Summary s = {.total.name = "in all"};
    unsigned broken = 0;
    for (const Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++) {
        if (!p->statistics[OPTIMIZED].instructions)
            broken += p->statistics[REFERENCE].instructions != 0;
        else if (add_to_summary(&s, p) || bench->list_all)
            print_comparison(p);
    }
    if (s.count == 0)
        die("no pipeline%s%s was compiled", bench->only_loops ? " with a loop" : "",
            bench->only_changed ? " whose sides differ" : "");
    print_comparison(&s.total);
    printf("%u pipelines, of %u of the %zu modules: %u have fewer instructions, %u as many and %u "
           "more, %u of them by over 2%%; %u failed only when optimized\n",
           s.count, s.total.count, module_count, s.fewer, s.count - s.fewer - s.more, s.more,
           s.losses[MORE_INSTRUCTIONS], broken);
    printf("estimated cost: %.3f times, as a geometric mean; %u cost over 2%% more, and %u lose "
           "occupancy\n",
           exp(s.log_cost / s.count), s.losses[MORE_COST], s.losses[LESS_OCCUPANCY]);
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
        Count count = {"", p->statistics[REFERENCE].instructions,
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
        {"as-layer", NULL, "hold back as the layer does, for positions and floats",
         .given = &bench->is_as_layer},
        {"guards", NULL, "give MODULE.spv the guard that MODULE.spv.guard holds",
         .given = &bench->reads_guards},
        {"spirv-opt", NULL, "measure spirv-opt -O in Hone's place", .given = &bench->use_spirv_opt},
        {"against", "+A,-B", "compare with Hone with these passes on top, not with the original",
         .text = &bench->reference_passes},
        {"loops", NULL, "only pipelines with a loop", .given = &bench->only_loops},
        {"changed", NULL, "only pipelines whose two sides differ", .given = &bench->only_changed},
        {"all", NULL, "list every pipeline, not only those that are worse",
         .given = &bench->list_all},
        {"repeats", "N", "take the best of N creation times", .number = &bench->repeats},
        {"baseline", "FOLDER", "fail if a pipeline is worse than recorded there",
         .text = &baseline},
        {"record", NULL, "write that baseline first", .given = &bench->record}};
    const Usage usage = {"FILE|FOLDER...\nCompiles *.spv for real GPUs, without and with Hone.",
                         flags, COUNT_OF(flags), true, &bench->options[OPTIMIZED]};
    char **roots = parse_command_line(argc, argv, &usage);
    if (bench->record && !baseline)
        die("--record needs --baseline");
    if (baseline && (bench->reference_passes || bench->only_loops || bench->only_changed))
        die("--baseline does not go with --against, --loops or --changed");
    bench->options[OPTIMIZED].specialize = !bench->unspecialized;
    bench->options[REFERENCE] = bench->options[OPTIMIZED];
    if (bench->reference_passes)
        set_passes(&bench->options[REFERENCE], bench->reference_passes);
    gpu = run_on_compilers(argv, gpu, is_stable);
    size_t module_count = load(bench, roots);
    run_isolated(&(Jobs){.count = bench->count * SIDES,
                         .timeout_seconds = 120,
                         .context = bench,
                         .start = start,
                         .run = run,
                         .finish = finish,
                         .crashed = crashed});
    unsigned failures = summarize(bench, module_count);
    if (baseline)
        failures += use_baseline(bench, baseline, gpu);

    for (Pipeline *p = bench->pipelines; p < bench->pipelines + bench->count; p++) {
        for (uint32_t i = 0; i < p->count; i++)
            spirv_free(&p->modules[i]);
        free(p->name);
    }
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
