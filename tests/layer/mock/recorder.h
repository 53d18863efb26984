/* An application on the mock driver that records and submits commands. */
#ifndef TESTS_LAYER_MOCK_RECORDER_H
#define TESTS_LAYER_MOCK_RECORDER_H

#include "app.h"
#include "queue.h"

#define RECORDING(name) cmocka_unit_test_setup_teardown(name, recorder_setup, recorder_teardown)

/* COMMAND(CmdDispatch)(commands, 1, 1, 1) */
#define COMMAND(name)                                                                              \
    ((PFN_vk##name)recorder.app.device_proc_address(recorder.app.device, "vk" #name))

typedef struct Recorder {
    App app;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkPipelineLayout layout; /* with compute push constants */
    size_t pipeline_count;   /* in mock_gpu.own_pipelines */
} Recorder;

extern Recorder recorder;

/* app_setup, a fresh GPU and a profile. */
int recorder_setup(void **state);
int recorder_teardown(void **state);

void recorder_open(AppConfig config);
/* Destroys what the functions here have made, unless the test has done so and cleared it. */
void recorder_close(void);

VkCommandPool new_pool(uint32_t family, VkCommandPoolCreateFlags flags);
VkCommandBuffer new_buffer(VkCommandPool pool, VkCommandBufferLevel level);

/* Has recorder_close destroy it, and the GPU count it as the application's. */
VkPipeline own(MockPipeline *pipeline);

VkCommandBuffer begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage);
void bind_compute(VkCommandBuffer commands, VkPipeline pipeline);
void dispatch(VkCommandBuffer commands, uint32_t groups);
/* A render pass with one draw. VK_NULL_HANDLE draws with what is bound. */
void render(VkCommandBuffer commands, VkRenderingFlags flags, VkPipeline pipeline);
void draw_with(VkCommandBuffer commands, VkPipeline pipeline);
VkCommandBuffer end(VkCommandBuffer commands);
void submit(VkCommandBuffer commands);
void wait_idle(void);

#endif
