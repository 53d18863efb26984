/* What adaptive specialization costs: CPU time to record a dispatch, and GPU time when no value
 * holds still. Side A is a device without the layer. hone-sample shows what it gains. */
#include "cli/report/statistics.h"
#include "gpu.h"
#include "os/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECORDING_ROUNDS = 301,
    RECORDED_DISPATCHES = 1000,
    GPU_ROUNDS = 4000,
    WARM_UP_DISPATCHES = 1000
};

typedef struct Push {
    uint32_t width, height, taps, mode;
} Push;

typedef struct Case {
    const char *name;
    Push (*values)(uint32_t dispatch);
    bool binds_and_pushes; /* for each dispatch, rather than once */
} Case;

static Push steady(uint32_t dispatch) {
    (void)dispatch;
    return (Push){24, 10, 3, 0};
}

static Push alternating(uint32_t dispatch) {
    return (Push){24 + dispatch % 2, 10, 3, 0};
}

static Push changing(uint32_t dispatch) {
    return (Push){24 + dispatch, 10 + dispatch, 1 + dispatch % 7, 3 + dispatch};
}

typedef struct Program {
    Gpu gpu;
    GpuCompute compute;
    VkPipeline pipeline;
    uint32_t dispatches;
} Program;

static void open_program(Program *program, Side side) {
    GpuConfig config = {.layers = (const char *[]){side == SIDE_B ? GPU_HONE_LAYER : NULL, NULL},
                        .settings = (GpuSetting[]){{"adaptive", "true"}, {"log", "summary"}, {0}}};
    *program = (Program){0};
    GPU_CHECK(gpu_open(&program->gpu, &config));
    program->compute = gpu_compute_create(&program->gpu);
    GpuCode code = gpu_read_code(SHADER_DIR "/push_constants.comp.spv");
    GPU_CHECK(gpu_compute_pipeline(&program->compute, code, NULL, &program->pipeline));
    free(code.words);
}

static void close_program(Program *program) {
    vkDestroyPipeline(program->gpu.device, program->pipeline, NULL);
    gpu_compute_destroy(&program->compute);
    gpu_close(&program->gpu);
}

static double run_dispatch(Program *program, const Case *scenario) {
    Push values = scenario->values(program->dispatches++);
    return gpu_compute_run(&program->compute,
                           &(GpuDispatch){program->pipeline, &values, sizeof values, .groups = 8});
}

/* The commands are never submitted. */
static double record_dispatches(Program *program, const Case *scenario) {
    VkCommandBuffer commands = gpu_begin(&program->gpu);
    uint64_t start_ns = os_now_ns();
    for (uint32_t i = 0; i < RECORDED_DISPATCHES; i++) {
        if (i == 0 || scenario->binds_and_pushes) {
            Push values = scenario->values(program->dispatches++);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
            vkCmdPushConstants(commands, program->compute.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               sizeof values, &values);
        }
        vkCmdDispatch(commands, 1, 1, 1);
    }
    double elapsed_ns = (double)(os_now_ns() - start_ns);
    GPU_CHECK(vkEndCommandBuffer(commands));
    return elapsed_ns / RECORDED_DISPATCHES;
}

static Estimate compare(const Case *scenario, double (*measure)(Program *, const Case *),
                        size_t rounds) {
    static Program programs[SIDE_COUNT];
    static double times[SIDE_COUNT][GPU_ROUNDS];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        open_program(&programs[side], side);
        for (int i = 0; i < WARM_UP_DISPATCHES; i++)
            run_dispatch(&programs[side], scenario);
    }
    const GpuBuffer *a = &programs[SIDE_A].compute.output, *b = &programs[SIDE_B].compute.output;
    if (memcmp(a->words, b->words, a->size) != 0)
        gpu_check(VK_ERROR_UNKNOWN, "comparing the outputs");
    for (size_t turn = 0; turn < SIDE_COUNT * rounds; turn++)
        times[side_of_turn(turn)][turn / SIDE_COUNT] =
            measure(&programs[side_of_turn(turn)], scenario);
    for (Side side = 0; side < SIDE_COUNT; side++)
        close_program(&programs[side]);
    return estimate_ratio(times[SIDE_A], times[SIDE_B], rounds, 1);
}

int main(void) {
    static const Case cases[] = {
        {"dispatch, steady", steady, false},
        {"bind, push and dispatch, steady", steady, true},
        {"bind, push and dispatch, two variants", alternating, true},
        {"bind, push and dispatch, changing", changing, true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Estimate cost = compare(&cases[i], record_dispatches, RECORDING_ROUNDS);
        printf("recording %-40s %4.0f -> %4.0f ns  (%+.0f)\n", cases[i].name, cost.median[SIDE_A],
               cost.median[SIDE_B], cost.median[SIDE_B] - cost.median[SIDE_A]);
    }
    Estimate gpu_time = compare(&(Case){.values = changing}, run_dispatch, GPU_ROUNDS);
    print_estimate_heading("");
    print_estimate("GPU time, changing", &gpu_time);
    return EXIT_SUCCESS;
}
