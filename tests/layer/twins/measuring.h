/* The layer as `hone ab --once` sets it up, on the mock driver. The application's own pipelines are
 * then side B, and their twins, with the original code, are side A. */
#ifndef TESTS_LAYER_TWINS_MEASURING_H
#define TESTS_LAYER_TWINS_MEASURING_H

#include "../mock/recorder.h"
#include "../records.h"
#include "settings/settings.h"

#define MEASURING(name) cmocka_unit_test_setup_teardown(name, measuring_setup, recorder_teardown)

enum {
    ORIGINAL_TICKS = 3000,
    REWRITE_TICKS = 1000,
    VALUE = 42
};

static inline int measuring_setup(void **state) {
    int status = recorder_setup(state);
    ask_for_rewrites();
    setenv(TWINS_VARIABLE, "1", true);
    mock_gpu.twin_ticks = ORIGINAL_TICKS;
    mock_gpu.work_ticks = REWRITE_TICKS;
    return status;
}

/* The mock runs it at any bind point. */
static inline VkPipeline new_pipeline(void) {
    Stage stage;
    VkComputePipelineCreateInfo info = compute_info(&stage, VK_NULL_HANDLE, sample_code(0), VALUE);
    return own(create_compute(&recorder.app, info));
}

static inline VkPipeline open_with_pipeline(void) {
    recorder_open((AppConfig){0});
    return new_pipeline();
}

/* Returns what the GPU ran. */
static inline VkPipeline submit_dispatch(VkPipeline pipeline, uint32_t groups) {
    bind_compute(begin(recorder.commands, 0), pipeline);
    dispatch(recorder.commands, groups);
    submit(end(recorder.commands));
    return mock_gpu.dispatched[(mock_gpu.dispatch_count - 1) % MAX_MOCK_DISPATCHES];
}

/* Of the pipeline that was created as number `index`. */
static inline const cJSON *turns_of_pipeline(int index) {
    return turns_of("pipelines", number_in(record_at("pipeline", index), "id"));
}

#endif
