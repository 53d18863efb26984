#include "contest.h"

#include "os/process.h"
#include "toolkit/environment.h"
#include "toolkit/figures.h"
#include "toolkit/files.h"
#include "tuning/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WARM_UP_RUNS = 2
};

void open_gpu(Gpu *gpu, const GpuConfig *config) {
    VkResult result = gpu_open(gpu, config);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        fail(STATUS_FAILED, "the samples need a Vulkan 1.2 driver, such as Mesa's lavapipe");
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        fail(STATUS_FAILED, "the loader cannot load Hone%s",
             config->validate ? " or the validation layer" : "; try `hone doctor`");
    gpu_check(result, "opening the device");
}

void close_gpu(Gpu *gpu) {
    gpu_close(gpu);
    if (gpu->validation_errors)
        fail(STATUS_FAILED, "validation found %u errors", gpu->validation_errors);
}

/* Writes the file that `hone tune` would, without measuring. */
static GpuSetting tuning_for(const Workload *workload, const VkPhysicalDeviceProperties *device) {
    GpuCode code = load_shader(workload->shader);
    uint64_t hash = content_hash(code.words, code.word_count * sizeof *code.words);
    DeviceName name = tuning_device_name(device->vendorID, device->deviceID, device->deviceName);
    const char *file = text(TUNING_FIRST_LINE "\ndevice %s\nshader %016llx safe\n  when %s\n",
                            name.text, (unsigned long long)hash, workload->guard);
    if (!save_private_file(scratch_path("tuning"), file, strlen(file)))
        exit(STATUS_FAILED);
    return (GpuSetting){"tuning", scratch_path("tuning")};
}

/* Side A has an instance without the layer. Side B's is shown to have it by the layer's log. */
static void open_side(Gpu *gpu, const Workload *workload, const Rules *rules, Side side) {
    const char *log = scratch_path("log");
    const GpuSetting settings[] = {{"log", "summary"}, {"log_file", log}, workload->setting, {0}};
    GpuConfig config = {.validate = rules->validate, .validate_synchronization = true};
    if (side == SIDE_B)
        config.settings = settings;
    os_set_environment("HONE_DISABLE", side == SIDE_A ? "1" : NULL);
    os_remove_tree(log);
    open_gpu(gpu, &config);
    const Settings *user = settings_in_force();
    bool log_is_ours = settings_source(user, SETTING_LOG) == SETTING_FROM_DEFAULT &&
                       settings_source(user, SETTING_LOG_FILE) == SETTING_FROM_DEFAULT;
    if (side == SIDE_B && log_is_ours && !os_exists(log))
        fail(STATUS_FAILED, "the layer did not run; try `hone doctor`");
}

typedef struct Timings {
    double *of[SIDE_COUNT];
    size_t rounds;
} Timings;

static Timings timings_create(size_t rounds) {
    return (Timings){{keep(calloc(rounds, sizeof(double))), keep(calloc(rounds, sizeof(double)))},
                     rounds};
}

static void print_timings(const Timings *timings, const char *label, const Rules *rules) {
    Estimate estimate = estimate_ratio(timings->of[SIDE_A], timings->of[SIDE_B], timings->rounds,
                                       rules->comparison_count);
    progress_end();
    print_estimate(label, &estimate);
    fflush(stdout);
}

/* Each turn has a new device, because drivers keep compiled code in memory. Some put off part of
 * the compilation until a pipeline's first use, so that is shown as well. */
static void compare_creation(const Workload *workload, const Rules *rules) {
    Timings creation = timings_create(rules->creation_rounds);
    Timings first_result = timings_create(rules->creation_rounds);
    for (size_t turn = 0; turn < SIDE_COUNT * rules->creation_rounds; turn++) {
        Side side = side_of_turn(turn);
        Gpu gpu;
        open_side(&gpu, workload, rules, side);
        Work *work = workload->kind->create(workload, &gpu, false);
        uint64_t start = os_now_ns();
        workload->kind->run(work);
        creation.of[side][turn / SIDE_COUNT] = work->creation_ns;
        first_result.of[side][turn / SIDE_COUNT] =
            work->creation_ns + (double)(os_now_ns() - start);
        workload->kind->destroy(work);
        close_gpu(&gpu);
    }
    print_timings(&creation, "  creation", rules);
    print_timings(&first_result, "  creation and first run", rules);
}

static bool have_same_output(const Work *a, const Work *b) {
    float tolerance = a->workload->tolerance;
    if (tolerance == 0)
        return memcmp(a->output->words, b->output->words, a->output->size) == 0;
    for (size_t i = 0; i < a->output->size / sizeof(float); i++) {
        float left, right;
        memcpy(&left, &a->output->words[i], sizeof left);
        memcpy(&right, &b->output->words[i], sizeof right);
        if (!(fabsf(left - right) <= tolerance * fabsf(left)))
            return false;
    }
    return true;
}

static bool compare_runs(Work *a, Work *b, const char *label, const Rules *rules) {
    const Workload *workload = a->workload;
    Timings timings = timings_create(rules->rounds);
    for (size_t turn = 0; turn < SIDE_COUNT * rules->rounds; turn++) {
        Side side = side_of_turn(turn);
        timings.of[side][turn / SIDE_COUNT] = workload->kind->run(side == SIDE_A ? a : b);
    }
    print_timings(&timings, label, rules);
    bool same = have_same_output(a, b);
    if (!same)
        warn("%s: the outputs differ", workload->name);
    return same;
}

static Work *warmed_up(const Workload *workload, Gpu *gpu, bool ideal) {
    Work *work = workload->kind->create(workload, gpu, ideal);
    for (size_t run = 0; run < WARM_UP_RUNS; run++)
        workload->kind->run(work);
    return work;
}

size_t comparisons_of(const Workload *workload) {
    size_t runs = workload->ideal ? 2 : 1;
    return workload->times_creation ? runs + 2 : runs;
}

bool hold_contest(const Workload *workload, const Rules *rules) {
    Gpu plain, honed;
    open_side(&plain, workload, rules, SIDE_A);
    Workload tuned = *workload;
    if (workload->guard)
        tuned.setting = tuning_for(workload, &plain.properties);
    open_side(&honed, &tuned, rules, SIDE_B);
    Work *without = warmed_up(workload, &plain, false);
    Work *with = warmed_up(workload, &honed, false);
    bool same = compare_runs(without, with, workload->name, rules);
    save_picture(with, rules);
    if (workload->ideal) {
        Work *ideal = warmed_up(workload, &plain, true);
        same &= compare_runs(ideal, with, "  against its ideal form", rules);
        workload->kind->destroy(ideal);
    }
    workload->kind->destroy(without);
    workload->kind->destroy(with);
    close_gpu(&plain);
    close_gpu(&honed);
    if (workload->times_creation && rules->creation_rounds)
        compare_creation(workload, rules);
    return same;
}
