/* The profiler on lavapipe, with the validation layer checking synchronization. */
#include "../records.h"
#include "graphics.h"
#include "os/system.h"
#include "support/glsl.h"

#define ON_DEVICE(name) cmocka_unit_test_setup_teardown(name, open_device, close_device)

static Gpu gpu;
static GpuCompute compute;
static VkPipeline pipeline;

static GpuCode compile(const char *name, const char *source) {
    Spirv code = glsl_must_compile(name, source, 3, DEBUG_INFO_NONE);
    return (GpuCode){code.words, code.count};
}

static int open_device(void **state) {
    int status = sandbox_enter(state);
    profile_everything();
    GPU_CHECK(gpu_open(&gpu, &(GpuConfig){.layers = (const char *[]){GPU_HONE_LAYER, NULL},
                                          .validate = true,
                                          .validate_synchronization = true}));
    compute = gpu_compute_create(&gpu);
    GpuCode code = compile("count.comp", "#version 450\n"
                                         "layout(binding = 1) buffer Out { uint count; };\n"
                                         "void main() { count++; }\n");
    GPU_CHECK(gpu_compute_pipeline(&compute, code, NULL, &pipeline));
    free(code.words);
    return status;
}

static int close_device(void **state) {
    vkDestroyPipeline(gpu.device, pipeline, NULL);
    gpu_compute_destroy(&compute);
    gpu_close(&gpu);
    return sandbox_leave(state) || gpu.validation_errors != 0;
}

static VkCommandBuffer begin_buffer(VkCommandBufferLevel level, VkCommandBufferUsageFlags usage,
                                    VkRenderPass render_pass) {
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                        gpu.command_pool, level, 1};
    VkCommandBuffer commands;
    GPU_CHECK(vkAllocateCommandBuffers(gpu.device, &info, &commands));
    VkCommandBufferInheritanceInfo inheritance = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = render_pass};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, usage,
                                      &inheritance};
    GPU_CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

static VkCommandBuffer counting_buffer(VkCommandBufferLevel level, VkCommandBufferUsageFlags usage,
                                       uint32_t count) {
    VkCommandBuffer commands = begin_buffer(level, usage, VK_NULL_HANDLE);
    gpu_compute_record(&compute, commands, &(GpuDispatch){pipeline, .repeats = count});
    GPU_CHECK(vkEndCommandBuffer(commands));
    return commands;
}

static void expect_dispatches(uint32_t count) {
    assert_int_equal(compute.output.words[0], count);
    assert_int_equal(gpu_total("dispatch", "count"), count);
    assert_true(gpu_total("dispatch", "gpu_ns") > 0);
}

TEST(dispatches_take_no_more_than_their_submission) {
    double total_ns = gpu_compute_run(&compute, &(GpuDispatch){pipeline, .repeats = 40});
    expect_dispatches(40);
    assert_true((double)gpu_total("dispatch", "gpu_ns") <= total_ns);
}

TEST(a_name_reaches_the_layer_through_the_loader) {
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline, "counter"};
    GPU_INSTANCE_COMMAND(&gpu, SetDebugUtilsObjectNameEXT)(gpu.device, &info);
    info.pObjectName = "renamed";
    GPU_DEVICE_COMMAND(&gpu, SetDebugUtilsObjectNameEXT)(gpu.device, &info);
    assert_int_equal(record_count("name"), 2);
    assert_string_equal(text_in(record_at("name", 0), "name"), "counter");
}

TEST(secondary_and_reused_buffers) {
    VkCommandBuffer secondary = counting_buffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY, 0, 3);
    vkCmdExecuteCommands(gpu_begin(&gpu), 1, &secondary);
    gpu_submit(&gpu);
    VkCommandBufferSubmitInfo again = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                       .commandBuffer = gpu.commands};
    VkSubmitInfo2 batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                           .commandBufferInfoCount = 1,
                           .pCommandBufferInfos = &again};
    for (int i = 0; i < 4; i++) {
        GPU_CHECK(vkQueueSubmit2(gpu.queue, 1, &batch, VK_NULL_HANDLE));
        GPU_CHECK(vkDeviceWaitIdle(gpu.device));
    }
    expect_dispatches(15);
}

/* Reading results through the driver would deadlock here. */
TEST(simultaneous_use_behind_a_wait_for_the_host) {
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    VkSemaphoreSignalInfo signal = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .value = 1};
    GPU_CHECK(vkCreateSemaphore(gpu.device, &info, NULL, &signal.semaphore));
    VkCommandBuffer commands = counting_buffer(VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                               VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, 2);
    VkTimelineSemaphoreSubmitInfo values = {.sType =
                                                VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = 1,
                                            .pWaitSemaphoreValues = &signal.value};
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = 1,
                          .pWaitSemaphores = &signal.semaphore,
                          .pWaitDstStageMask = &(VkFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
    for (int i = 0; i < 3; i++)
        GPU_CHECK(vkQueueSubmit(gpu.queue, 1, &batch, VK_NULL_HANDLE));
    GPU_CHECK(vkSignalSemaphore(gpu.device, &signal));
    GPU_CHECK(vkQueueWaitIdle(gpu.queue));
    vkDestroySemaphore(gpu.device, signal.semaphore, NULL);
    expect_dispatches(6);
}

/* Two views, and no attachment. */
static GpuTarget multiview_target(void) {
    GpuTarget target = {.size = {8, 8}};
    VkRenderPassMultiviewCreateInfo views = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = 1,
        .pViewMasks = &(uint32_t){3}};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .pNext = &views,
                                   .subpassCount = 1,
                                   .pSubpasses = &(VkSubpassDescription){0}};
    GPU_CHECK(vkCreateRenderPass(gpu.device, &pass, NULL, &target.render_pass));
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = target.render_pass,
                                    .width = target.size.width,
                                    .height = target.size.height,
                                    .layers = 1};
    GPU_CHECK(vkCreateFramebuffer(gpu.device, &info, NULL, &target.framebuffer));
    return target;
}

static VkPipeline drawing_pipeline(GpuTarget target) {
    GpuCode vertex = compile("a.vert", "#version 450\nvoid main() { gl_Position = "
                                       "vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0, 1); }\n");
    GpuCode fragment = compile("a.frag", "#version 450\nvoid main() {}\n");
    VkPipeline drawing =
        gpu_graphics_pipeline(&gpu, &target, compute.layout, vertex, fragment, NULL);
    free(vertex.words);
    free(fragment.words);
    return drawing;
}

static void draw_directly_and_in_a_secondary(GpuTarget target, uint32_t passes) {
    VkPipeline drawing = drawing_pipeline(target);
    VkCommandBuffer secondary =
        begin_buffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                     VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, target.render_pass);
    vkCmdBindPipeline(secondary, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing);
    vkCmdDraw(secondary, 3, 1, 0, 0);
    GPU_CHECK(vkEndCommandBuffer(secondary));

    uint64_t start_ns = os_now_ns();
    VkCommandBuffer commands = gpu_begin(&gpu);
    for (uint32_t i = 1; i < passes; i++)
        gpu_target_draw(&target, commands, drawing, 3, 1);
    static const VkClearValue clears[2];
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = target.render_pass,
                                   .framebuffer = target.framebuffer,
                                   .renderArea.extent = target.size,
                                   .clearValueCount = 2,
                                   .pClearValues = clears};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdEndRenderPass(commands);
    gpu_submit(&gpu);
    assert_int_equal(gpu_total("render_pass", "count"), passes);
    assert_in_range(gpu_total("render_pass", "gpu_ns"), 1, os_now_ns() - start_ns);

    vkDestroyPipeline(gpu.device, drawing, NULL);
    gpu_target_destroy(&gpu, &target);
}

TEST(render_passes) {
    draw_directly_and_in_a_secondary(
        gpu_target_create(&gpu, (VkExtent2D){8, 8}, VK_FORMAT_R8G8B8A8_UNORM), 2);
}

/* The dispatch is nearly all the work. A busy machine gets several tries to show it. */
TEST(a_dispatch_after_a_render_pass_keeps_its_time) {
    GpuTarget target = gpu_target_create(&gpu, (VkExtent2D){8, 8}, VK_FORMAT_R8G8B8A8_UNORM);
    VkPipeline drawing = drawing_pipeline(target);
    bool has_most = false;
    for (int attempt = 0; attempt < 50 && !has_most; attempt++) {
        uint64_t earlier_ns = gpu_total("dispatch", "gpu_ns");
        VkCommandBuffer commands = gpu_begin(&gpu);
        gpu_target_draw(&target, commands, drawing, 3, 1);
        gpu_compute_record(&compute, commands, &(GpuDispatch){pipeline, .groups = 60000});
        double total_ns = gpu_submit(&gpu);
        has_most = (double)(gpu_total("dispatch", "gpu_ns") - earlier_ns) > 0.7 * total_ns;
    }
    assert_true(has_most);
    vkDestroyPipeline(gpu.device, drawing, NULL);
    gpu_target_destroy(&gpu, &target);
}

TEST(multiview) {
    /* Lavapipe 26 would overrun this pool. The passes are enough to fill one of the layer's. */
    vkDestroyQueryPool(gpu.device, gpu.timestamps, NULL);
    gpu.timestamps = VK_NULL_HANDLE;
    draw_directly_and_in_a_secondary(multiview_target(), 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DEVICE(dispatches_take_no_more_than_their_submission),
        ON_DEVICE(a_name_reaches_the_layer_through_the_loader),
        ON_DEVICE(secondary_and_reused_buffers),
        ON_DEVICE(simultaneous_use_behind_a_wait_for_the_host),
        ON_DEVICE(render_passes),
        ON_DEVICE(a_dispatch_after_a_render_pass_keeps_its_time),
        ON_DEVICE(multiview),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
