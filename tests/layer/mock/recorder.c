#include "recorder.h"

#include "../records.h"

Recorder recorder;

int recorder_setup(void **state) {
    int status = app_setup(state);
    recorder = (Recorder){0};
    mock_gpu_reset();
    profile_everything();
    return status;
}

int recorder_teardown(void **state) {
    recorder_close();
    return app_teardown(state);
}

VkCommandPool new_pool(uint32_t family, VkCommandPoolCreateFlags flags) {
    VkCommandPoolCreateInfo info = {.flags = flags, .queueFamilyIndex = family};
    VkCommandPool pool;
    assert_int_equal(CALL(&recorder.app, CreateCommandPool, &info, NULL, &pool), VK_SUCCESS);
    return pool;
}

VkCommandBuffer new_buffer(VkCommandPool pool, VkCommandBufferLevel level) {
    VkCommandBufferAllocateInfo info = {
        .commandPool = pool, .level = level, .commandBufferCount = 1};
    VkCommandBuffer commands;
    assert_int_equal(CALL(&recorder.app, AllocateCommandBuffers, &info, &commands), VK_SUCCESS);
    return commands;
}

void recorder_open(AppConfig config) {
    recorder = (Recorder){.app = app_open(config)};
    recorder.pool = new_pool(FAMILY_TIMED, 0);
    recorder.commands = new_buffer(recorder.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, 512};
    VkPipelineLayoutCreateInfo info = {.pushConstantRangeCount = 1, .pPushConstantRanges = &range};
    assert_int_equal(CALL(&recorder.app, CreatePipelineLayout, &info, NULL, &recorder.layout),
                     VK_SUCCESS);
}

void recorder_close(void) {
    if (!recorder.app.device)
        return;
    CALL(&recorder.app, DestroyCommandPool, recorder.pool, NULL);
    CALL(&recorder.app, DestroyPipelineLayout, recorder.layout, NULL);
    for (size_t i = 0; i < recorder.pipeline_count; i++)
        CALL(&recorder.app, DestroyPipeline, mock_gpu.own_pipelines[i], NULL);
    memset(mock_gpu.own_pipelines, 0, sizeof mock_gpu.own_pipelines);
    app_close(&recorder.app);
    recorder = (Recorder){0};
}

VkPipeline own(MockPipeline *pipeline) {
    assert_non_null(pipeline);
    return mock_gpu.own_pipelines[recorder.pipeline_count++] = (VkPipeline)(uintptr_t)pipeline;
}

VkCommandBuffer begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage) {
    COMMAND(BeginCommandBuffer)(commands, &(VkCommandBufferBeginInfo){.flags = usage});
    return commands;
}

void bind_compute(VkCommandBuffer commands, VkPipeline pipeline) {
    COMMAND(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
}

void dispatch(VkCommandBuffer commands, uint32_t groups) {
    COMMAND(CmdDispatch)(commands, groups, 1, 1);
}

void draw_with(VkCommandBuffer commands, VkPipeline pipeline) {
    if (pipeline)
        COMMAND(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    COMMAND(CmdDraw)(commands, 3, 1, 0, 0);
}

void render(VkCommandBuffer commands, VkRenderingFlags flags, VkPipeline pipeline) {
    COMMAND(CmdBeginRenderingKHR)(commands, &(VkRenderingInfo){.flags = flags});
    draw_with(commands, pipeline);
    COMMAND(CmdEndRenderingKHR)(commands);
}

VkCommandBuffer end(VkCommandBuffer commands) {
    COMMAND(EndCommandBuffer)(commands);
    return commands;
}

void submit(VkCommandBuffer commands) {
    VkSubmitInfo batch = {.commandBufferCount = 1, .pCommandBuffers = &commands};
    COMMAND(QueueSubmit)((VkQueue)recorder.app.device, 1, &batch, VK_NULL_HANDLE);
}

void wait_idle(void) {
    COMMAND(QueueWaitIdle)((VkQueue)recorder.app.device);
}
